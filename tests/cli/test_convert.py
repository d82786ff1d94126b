import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_vn_ta.cli.main import app
from spacy_vn_ta.corpora import read_docs, writing
from spacy_vn_ta.files import InputError

ARTICLE = """-DOCSTART-
<s>
Trường _ _ B-ORG O
Hà_Nội _ _ I-ORG B-LOC-CITY
. _ _ O O
</s>
<s>
# _ _ O O
Lê_Khoát _ _ I-PER O
</s>
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("in.txt", ARTICLE * 2)


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")


def convert(arguments):
    command = ["convert", *arguments.split(), "--lang", "vi"]
    result = CliRunner().invoke(app, command, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def content(name, nested=True):
    return [
        (
            [(token.text_with_ws, token.is_sent_start, token.ent_type_) for token in doc],
            [(span.text, span.label_) for span in doc.spans.get("nested", ()) if nested],
        )
        for doc in read_docs(name, "vi")
    ]


def snapshot():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def test_every_run_gives_counts_and_places():
    output = convert("in.txt out.spacy --format vlsp2016")
    assert "6 read, 6 written, 2 repaired, 0 rejected, 0 dropped" in output
    assert "  in.txt:9: 'Lê Khoát' (PER)" in output
    assert "documents 2, sentences 4, tokens 10, entities 4, nested 2" in output
    assert read_docs("out.spacy", "vi")[1].user_data == {"source": "in.txt", "lines": (13, 18)}


def test_round_trips_lose_only_what_the_format_cannot_hold():
    convert("in.txt a.spacy")
    convert("a.spacy b.jsonl")
    convert("b.jsonl c.spacy")
    assert content("c.spacy") == content("in.txt")
    assert "6 read, 4 written, 0 repaired, 2 rejected" in convert("c.spacy d.conll")
    assert content("d.conll") == content("in.txt", nested=False)


def test_raw_text_gets_sentences_in_conll_and_no_entity_is_cut():
    task = {"text": "Ở Sao! Mai.\n\nHuếmưa", "label": [[2, 10, "ORG"], [13, 16, "LOC"]]}
    write("in.jsonl", json.dumps(task))
    convert("in.jsonl out.conll")
    rows = "-DOCSTART- O||Ở O|Sao B-ORG|! I-ORG|Mai I-ORG|. O||Huế B-LOC|mưa O||"
    assert Path("out.conll").read_text("utf-8") == rows.replace(" ", "\t").replace("|", "\n")


def test_several_corpora_become_one_with_chosen_labels():
    write("raw.txt", "1\t7\tKhoát ở Huế")
    write("names.txt", "1\t7\tPERSON\tKhoát\t0\t5\n1\t7\tLOCATION\tHuế\t8\t3")
    convert("in.txt a.spacy")
    options = "--annotations names.txt --rename PERSON=PER --keep PER,LOC-CITY --keep ORGG"
    output = convert(f"a.spacy raw.txt out.spacy {options}")
    assert "8 read, 5 written, 0 repaired, 0 rejected, 3 dropped" in output
    assert "no entity has the label ORGG" in output
    labels = [[span.label_ for span in doc.ents] for doc in read_docs("out.spacy", "vi")]
    assert labels == [["LOC-CITY", "PER"], ["LOC-CITY", "PER"], ["PER"]]


def test_a_split_writes_a_folder():
    write("many.conll", "".join(f"w{n} I-X\n\n" for n in range(10)))
    assert "and 5 more" in convert("many.conll parts --split 60/30/10")
    sizes = [len(read_docs(f"parts/{name}.spacy", "vi")) for name in ("train", "dev", "test")]
    assert sizes == [6, 3, 1]
    assert "many.conll:19" in convert("many.conll parts --split 60/30/10 --verbose")


def test_control_codes_do_not_reach_the_terminal():
    write("odd.conll", "\x1b]0;x\x07 I-\x1b]0;y\x07\n")
    assert not {"\x1b", "\x07"} & set(convert("odd.conll out.jsonl"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("old/dev.spacy old/dev.spacy", "would be overwritten"),
        ("old/dev.spacy two.conll old --split 50/50", "would be overwritten"),
        ("texts texts/a.conll", "would be overwritten"),
        ("in.txt missing.txt old/dev.spacy", "no such file"),
        ("in.txt old/dev.spacy --format conll", "looks like --format vlsp2016"),
        ("in.txt old --split 80/10/10", "too few documents"),
        ("in.txt old --split half", "--split: expected"),
        ("in.txt out.spacy --split 80/20", "is a folder"),
        ("in.txt out.txt", "must end in"),
        ("in.txt out.spacy --rename PER", "OLD=NEW"),
        ("in.txt out.spacy --column 2", "for the conll format"),
        ("in.txt two.conll out.spacy --annotations in.txt", "one for each"),
    ],
)
def test_a_refusal_leaves_every_file_as_it_was(arguments, message):
    convert("in.txt old/dev.spacy")
    write("two.conll", "Huế B-LOC\n\nVinh B-LOC\n")
    convert("two.conll texts/a.conll")
    before = snapshot()
    with pytest.raises(InputError, match=message):
        convert(arguments)
    assert snapshot() == before


def test_a_failure_in_the_last_part_replaces_no_part(monkeypatch):
    write("two.conll", "Huế B-LOC\n\nVinh B-LOC\n")
    convert("two.conll parts --split 50/50")
    before = snapshot()

    def fill_disk(records, path, *_):
        path.write_text("partial")
        if path.stem == "dev":
            raise OSError("No space left on device")

    monkeypatch.setattr(writing, "_write", fill_disk)
    with pytest.raises(OSError, match="No space"):
        convert("two.conll parts --split 50/50")
    assert snapshot() == before
