import gzip
import shutil
from itertools import permutations
from pathlib import Path

import pytest

from spacy_vn_ta.corpora import sources
from spacy_vn_ta.files import InputError

SAMPLES = {
    "conll": "ở O\nHuế B-LOC\n",
    "vlsp2016": "<s>\nHuế\t_\t_\tB-LOC\tO\n</s>\n",
    "vlsp2018": 'ở <ENAMEX TYPE="LOC">Huế</ENAMEX>\n',
    "jsonl": '{"text": "Huế", "label": [[0, 3, "LOC"]]}\n',
}


@pytest.fixture(params=["folder", "zip", "xztar", "gztar"])
def collection(request, write, tmp_path):
    for name in ("train/9.txt", "train/10.txt", "dev/1.txt"):
        write(f"{name} B-LOC\n", f"release/{name}")
    for name in (".DS_Store", "__MACOSX/train/._9.txt", "README.md", "dev/Thumbs.db"):
        write(b"\xff", f"release/{name}")
    folder = tmp_path / "release"
    if request.param == "folder":
        return folder
    return Path(shutil.make_archive(str(folder), request.param, folder))


def test_files_are_read_in_order_of_name_without_clutter(read, collection):
    assert read(collection).texts == ["dev/1.txt", "train/10.txt", "train/9.txt"]
    assert read(collection, members=["train/*"]).texts == ["train/10.txt", "train/9.txt"]
    assert read(collection, members=["9.txt", "*dev*"]).texts == ["dev/1.txt", "train/9.txt"]
    with pytest.raises(InputError, match="no file matches test"):
        read(collection, members=["test"])


def test_a_compressed_file(read, write):
    path = write(gzip.compress(SAMPLES["conll"].encode()), "corpus.conll.gz")
    assert read(path).entities == [("Huế", "LOC")]


@pytest.mark.parametrize("kind", ["zip", "xztar"])
def test_damaged_and_oversized_archives_are_refused(read, write, tmp_path, monkeypatch, kind):
    folder = write(SAMPLES["conll"] * 50, "release/a.txt").parent
    archive = Path(shutil.make_archive(str(folder), kind, folder))
    with pytest.raises(InputError, match="cannot read this archive"):
        read(write(archive.read_bytes()[:60], f"cut-{archive.name}"))
    monkeypatch.setattr(sources, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(InputError, match="unpacks to more than 100 bytes"):
        read(archive)


@pytest.mark.parametrize(("real", "claimed"), list(permutations(SAMPLES, 2)))
def test_a_wrong_format_names_the_right_one(read, real, claimed):
    assert read(SAMPLES[real]).entities == [("Huế", "LOC")]
    with pytest.raises(InputError, match=f"looks like --format {real}$"):
        read(SAMPLES[real], claimed)


def test_plain_text_is_not_guessed_to_be_a_corpus(read):
    with pytest.raises(InputError, match="cannot tell the format"):
        read("Lê Khoát ở Huế.\n")
