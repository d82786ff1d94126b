import json
from pathlib import Path

import pytest
from spacy.tokens import DocBin
from spacy.vocab import Vocab
from typer.testing import CliRunner

import spacy_vn_ta
from spacy_vn_ta.cli.main import app
from spacy_vn_ta.files import InputError

TEXT = "Lê Khoát ở Hà Nội"
FILES = {
    "gold.conll": "Lê_Khoát B-PER\nở O\nHà_Nội B-LOC\n",
    "both.tsv": "Lê B-PER O\nKhoát I-PER B-PER\nở O O\nHà B-LOC B-LOC\nNội I-LOC I-LOC\n",
    "silent.tsv": "Lê_Khoát B-PER O\nở O O\nHà_Nội B-LOC O\n",
    "chunks.conll": "Lê_Khoát Np B-NP B-PER\nở E B-PP O\nHà_Nội Np B-NP B-LOC\n",
    "other.conll": "Lê_Khoát B-PER\nở O\nHà_Nam B-LOC\n",
    "found.jsonl": json.dumps({"text": TEXT, "ents": [[3, 8, "PERSON"], [11, 17, "GPE"]]}),
    "tweets.txt": f"1234567\t1\t{TEXT}\n",
    "tweets_gold.txt": "1234567\t1\tPER\tLê Khoát\t0\t8\n1234567\t1\tLOC\tHà Nội\t11\t6\n",
    "tweets_found.txt": "1234567\t1\tPER\tKhoát\t3\t5\n1234567\t1\tLOC\tHà Nội\t11\t6\n",
    "empty.tsv": "",
    "labels.tsv": "".join(f"a B-LABEL{n} B-LABEL{n + 1}\n" for n in range(25)),
    "markup.tsv": "[red]\x1b[2J B-[/b] O\n",
}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    nlp, path = spacy_vn_ta.blank("vi"), tmp_path_factory.mktemp("model")
    patterns = [{"label": "PER", "pattern": "Khoát"}, {"label": "LOC", "pattern": "Hà Nội"}]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    nlp.to_disk(path)
    return path


@pytest.fixture
def run(tmp_path, monkeypatch, model):
    monkeypatch.chdir(tmp_path)
    for name, content in FILES.items():
        Path(name).write_text(content, encoding="utf-8")

    def run(command):
        arguments = [str(model) if word == "MODEL" else word for word in command.split()]
        arguments += ["--lang", "vi", "--json", "out.json"]
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return json.loads(Path("out.json").read_text(encoding="utf-8")), result.output

    return run


@pytest.mark.parametrize(
    ("arguments", "f1"),
    [
        ("both.tsv", 0.5),
        ("both.tsv --predicted both.tsv", 0.5),
        ("both.tsv --column 3 --predicted-column 3", 1),
        ("gold.conll --predicted both.tsv", 0.5),
        ("gold.conll --predicted found.jsonl --rename PERSON=PER,GPE=LOC", 0.5),
        ("gold.conll --model MODEL --robustness --train other.conll", 0.5),
        ("both.tsv --column 2 --model MODEL --gold-tokens", 0.5),
        ("tweets.txt --annotations tweets_gold.txt --predicted tweets_found.txt", 0.5),
        ("tweets.txt --annotations tweets_gold.txt --predicted both.tsv", 0.5),
        ("silent.tsv", 0),
        ("gold.conll --predicted silent.tsv", 0),
        ("gold.conll --predicted gold.conll", 1),
        ("chunks.conll --predicted chunks.conll", 1),
    ],
)
def test_every_way_to_give_the_sides(run, arguments, f1):
    report, output = run(f"errors {arguments} --html out.html")
    assert report["f1"] == f1
    assert f"F1: {100 * f1:.2f}" in output
    assert f"<b>{100 * f1:.2f}</b>" in Path("out.html").read_text(encoding="utf-8")


def test_labels_that_do_not_meet_are_noted(run):
    assert "--rename" in run("errors gold.conll --predicted found.jsonl")[1]


def test_saved_docs_split_the_tokens_that_a_prediction_cuts(run):
    run("errors gold.conll --predicted both.tsv --docs out.spacy")
    (doc,) = DocBin().from_disk("out.spacy").get_docs(Vocab())
    assert doc.text.strip() == TEXT
    assert [span.text for span in doc.spans["gold"]] == ["Lê Khoát", "Hà Nội"]
    assert [(s.text, s.label_) for s in doc.spans["predicted_errors"]] == [("Khoát", "WRONG_RANGE")]


def test_text_stays_text_in_the_terminal(run):
    output = run("errors markup.tsv")[1]
    assert "[red]" in output and "[/b]" in output and "\x1b" not in output


def test_many_labels_give_pairs_instead_of_a_matrix(run):
    assert ["LABEL0", "LABEL1", "1"] in map(str.split, run("errors labels.tsv")[1].splitlines())


def test_compare_takes_pipelines_and_files(run):
    report, output = run("compare gold.conll silent.tsv MODEL --html out.html")
    assert (report["f1_difference"], report["changes"]["NO_EXTRACTION"]["fixed"]) == (0.5, 1)
    assert "+50.00" in output and "too little text" in output
    assert "+50.00" in Path("out.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("errors empty.tsv", "empty"),
        ("errors gold.conll", "give --model or --predicted"),
        ("errors gold.conll --model MODEL --predicted both.tsv", "not both"),
        ("errors both.tsv --robustness", "needs --model"),
        ("errors both.tsv --model MODEL", "--column"),
        ("errors gold.conll --predicted other.conll", r"other.conll: the texts differ.*conll:1"),
        ("errors gold.conll --predicted absent.conll", "absent.conll"),
        ("errors absent.conll --predicted gold.conll", "absent.conll"),
        ("errors gold.conll --model absent", "not a pipeline"),
        ("errors both.tsv --train tweets.txt", "run `convert`"),
        ("errors both.tsv --html both.tsv", "would be overwritten"),
        ("errors both.tsv --html out.json", "two outputs"),
        ("compare gold.conll both.tsv other.conll", "other.conll: the texts differ"),
        ("compare gold.conll both.tsv silent.tsv --gold-tokens", "needs a pipeline"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(run, command, message):
    with pytest.raises(InputError, match=message):
        run(command)
    assert {path.name: path.read_text(encoding="utf-8") for path in Path().iterdir()} == FILES
