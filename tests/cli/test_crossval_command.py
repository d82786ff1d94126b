import json

import pytest
from spacy.tokens import DocBin
from typer.testing import CliRunner

from spacy_vn_ta import blank
from spacy_vn_ta.cli.main import app
from spacy_vn_ta.files import InputError
from spacy_vn_ta.training.crossval import make_folds, prepare

# Only the word before tells the label, and each number is in one text alone.
LABEL = "$\\odd{$"
MARKED = [text for i in range(10) for text in (f"ông [Huế|PER]  {i}", f"ở [Huế|{LABEL}] 1{i}")]


@pytest.fixture
def run(examples_for, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "v.vec").write_text("ông 1 0 0\nở 0 1 0\nhuế 0 0 1\n", encoding="utf-8")

    def invoke(options, marked=MARKED):
        DocBin(docs=[eg.reference for eg in examples_for(blank("vi"), marked)]).to_disk("c.spacy")
        arguments = f"crossval c.spacy --lang vi --vectors v.vec {options}".split()
        return CliRunner().invoke(app, arguments, catch_exceptions=False, env={"COLUMNS": "150"})

    return invoke


def test_tables_json_and_picture(run, tmp_path):
    result = run("--window 0 --window 1 --test c.spacy --json r.json --picture c.png")
    unigram, trigram = json.loads((tmp_path / "r.json").read_text())["systems"]
    assert trigram["crossval"]["tokens"] == {
        "overall": 60,
        "known": 40,
        "unknown": 20,
        "ambiguous": 20,
    }
    assert trigram["crossval"]["entities"]["f1"] == 1
    assert unigram["crossval"]["accuracy"]["ambiguous"] <= 0.5
    assert trigram["test"]["accuracy"]["unknown"] is None
    rows = [" ".join(line.split()) for line in result.output.splitlines()]
    assert "v.vec trigram 100.0 100.0 100.0 100.0 66.7 100.0" in rows
    assert any(row.startswith(f"B-{LABEL} 10 ") for row in rows)
    assert (tmp_path / "c.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("options", "marked", "message"),
    [
        ("--json r.json", MARKED[:3], "5 folds need as many different texts, not 3"),
        (
            "--json r.json --folds 2",
            ["ông", "ở [Huế|LOC]"],
            "cannot train on a fold: .*no entities",
        ),
        ("--json v.vec", MARKED, "would be overwritten"),
        ("--picture c.txt", MARKED, "ends in .png"),
    ],
)
def test_refusals_write_nothing(run, tmp_path, options, marked, message):
    with pytest.raises(InputError, match=message):
        run(options, marked)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["c.spacy", "v.vec"]


def test_each_text_is_tested_once_and_never_trained_on_as_a_copy(examples_for):
    texts = prepare(eg.reference for eg in examples_for(blank("vi"), MARKED * 2))
    folds = make_folds(texts, 3, seed=0)
    assert sorted(id(text) for fold in folds for text in fold.test) == sorted(map(id, texts))
    for train, test in folds:
        assert len(train) + len(test) == len(texts)
        assert not any(text.gold == other.gold for text in test for other in train)
    assert not any(text.example.predicted.ents for text in texts)
