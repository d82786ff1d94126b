import gzip
import json
import os

import pytest

from spacy_vn_ta.files import InputError
from spacy_vn_ta.tagging import tag_files


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in/sub").mkdir(parents=True)
    files = {"a.txt": "Huế", "a.csv": "text\nx", "sub/b.txt": "y", "empty.txt": "", "c.png": "?"}
    for name, content in (files | {".hidden.txt": "z"}).items():
        (tmp_path / "in" / name).write_text(content, "utf-8")
    return tmp_path / "in"


def visible(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("[!.]*.*")}


def interrupt_after(records):
    def on_progress(tally):
        if tally.records >= records:
            raise KeyboardInterrupt

    return on_progress


@pytest.mark.parametrize("target", ["out", "in/out"])
def test_a_folder_gives_a_folder_and_a_rerun_does_nothing(ruler, folder, tmp_path, target):
    assert tag_files(ruler, folder, tmp_path / target).passed_over == [folder / "c.png"]
    again = tag_files(ruler, folder, tmp_path / target)
    assert (again.records, again.skipped_files) == (0, 4)
    assert visible(tmp_path / target) == {
        "a.txt.jsonl",
        "a.csv.jsonl",
        "sub/b.jsonl",
        "empty.jsonl",
    }


def test_a_folder_can_go_into_one_compressed_file(ruler, folder):
    for _ in range(2):
        tag_files(ruler, folder, folder / "all.jsonl.gz")
        lines = gzip.decompress((folder / "all.jsonl.gz").read_bytes()).splitlines()
        assert [json.loads(line)["file"] for line in lines] == ["a.csv", "a.txt", "sub/b.txt"]


def test_a_rerun_redoes_whatever_changed(ruler, save_ruler, folder, tmp_path):
    out, source = tmp_path / "out", folder / "sub/b.txt"
    tag_files(ruler, folder, out)
    before = source.stat()
    source.write_text("w")
    os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))
    (out / "a.csv.jsonl").write_text("")
    assert tag_files(ruler, folder, out).records == 2
    assert json.loads((out / "sub/b.jsonl").read_bytes())["text"] == "w"
    assert tag_files(save_ruler(CITY="Huế"), folder, out).skipped_files == 0
    assert b"CITY" in (out / "a.txt.jsonl").read_bytes()


@pytest.mark.parametrize("tail", [b"", b'{"text": "a"}\n{"te', b"\0\0\n" * 9])
def test_an_interrupted_file_goes_on_from_its_last_whole_chunk(ruler, many_chunks, tmp_path, tail):
    whole, out = tmp_path / "whole.jsonl", tmp_path / "out.jsonl"
    tag_files(ruler, many_chunks, whole)
    with pytest.raises(KeyboardInterrupt):
        tag_files(ruler, many_chunks, out, on_progress=interrupt_after(100))
    assert not out.exists()
    with (tmp_path / ".out.jsonl.partial").open("ab") as partial:
        partial.write(tail)
    tally = tag_files(ruler, many_chunks, out)
    assert (tally.resumed_records, tally.records) == (100, 200)
    assert out.read_bytes() == whole.read_bytes()


def test_unfinished_work_on_another_input_is_dropped(ruler, many_chunks, tmp_path):
    out = tmp_path / "out.jsonl"
    with pytest.raises(KeyboardInterrupt):
        tag_files(ruler, many_chunks, out, on_progress=interrupt_after(100))
    many_chunks.write_text("new\n" * 300)
    tag_files(ruler, many_chunks, out)
    assert out.read_text() == '{"text": "new", "ents": []}\n' * 300


def test_files_before_an_unreadable_one_are_finished(ruler, folder, tmp_path):
    (folder / "b.txt").write_bytes(b"\xff")
    with pytest.raises(InputError, match="b.txt:1"):
        tag_files(ruler, folder, tmp_path / "out", processes=2)
    assert visible(tmp_path / "out") == {"a.txt.jsonl", "a.csv.jsonl"}


@pytest.mark.parametrize(
    "source, target",
    [("d.jsonl", "d.jsonl"), ("d.jsonl", "."), (".", "."), (".", "d.jsonl"), ("d.jsonl", "link")],
)
def test_an_input_is_never_overwritten(ruler, tmp_path, source, target):
    (tmp_path / "d.jsonl").write_text('{"text": "a"}')
    (tmp_path / "link").hardlink_to(tmp_path / "d.jsonl")
    with pytest.raises(InputError, match="input"):
        tag_files(ruler, tmp_path / source, tmp_path / target)
    assert (tmp_path / "d.jsonl").read_text() == '{"text": "a"}'


def test_a_second_run_cannot_write_to_the_same_output(ruler, many_chunks, tmp_path):
    def start_another(tally):
        tag_files(ruler, many_chunks, tmp_path / "out.jsonl")

    with pytest.raises(InputError, match="another run"):
        tag_files(ruler, many_chunks, tmp_path / "out.jsonl", on_progress=start_another)
