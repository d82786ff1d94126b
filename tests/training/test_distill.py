"""`train`, `fine-tune` and `distill`, on a corpus of a few sentences."""

import pytest
import spacy
from spacy.tokens import DocBin
from typer.testing import CliRunner

import spacy_vn_ta
from spacy_vn_ta.cli.main import app
from spacy_vn_ta.files import InputError
from spacy_vn_ta.text.overlap import SentenceIndex
from spacy_vn_ta.training import distillation
from spacy_vn_ta.training.selection import select_passages

SMALL = ["--components.crf_ner.model.hidden_width", "16"]
TEXT = [f"Hôm qua bà {name} đến Hà_Nội bán rau ." for name in ("Ngà", "Diệu", "Hòa", "Lụa", "Mận")]


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_distill_labels_text_and_trains_a_student(trained_path, tiny_corpus, tmp_path):
    text = tmp_path / "text.txt"
    held_out = "Chị bán rau và cá và gạo và Lê Văn Khoát mua."
    text.write_text("\n".join([*TEXT, held_out]), encoding="utf-8")
    corpora = ["--train", tiny_corpus, "--dev", tiny_corpus]
    steps = ["--steps", 4, "--gold-steps", 2]
    run("distill", trained_path, text, "--lang", "vi", *corpora, *steps, "-o", tmp_path, *SMALL)

    teacher = spacy.load(trained_path)
    (part,) = (tmp_path / "labels").iterdir()
    labelled = list(DocBin().from_disk(part).get_docs(teacher.vocab))
    assert {doc.text for doc in labelled} == {t.replace("_", " ").replace(" .", ".") for t in TEXT}
    for doc in labelled:
        assert [e.text for e in doc.ents] == [e.text for e in teacher(doc.text).ents]
    student = spacy.load(tmp_path / "model-best")
    assert student.config["components"]["crf_ner"]["model"]["hidden_width"] == 16


def test_the_student_s_first_stage_has_less_dropout_unless_it_is_set(monkeypatch, tmp_path):
    stages = []
    for name in ("train", "fine_tune"):
        monkeypatch.setattr(distillation, name, lambda *arguments: stages.append(arguments[2]))
    paths = {"paths.train": "a", "paths.dev": "b"}
    for config, chosen in [("vi", {}), ("vi", {"training.dropout": 0.5}), ("transformer", {})]:
        distillation.train_student(config, tmp_path, tmp_path, paths | chosen, gold_steps=4)
    dropouts = [stage["training.dropout"] for stage in stages]
    assert dropouts == pytest.approx([0.12, 0.3, 0.5, 0.5, 0.04, 0.1])
    assert not any("spelling_dropout" in name for name in stages[4])


def test_labelling_resumes_but_never_reuses_another_teacher_s_parts(trained, tmp_path, monkeypatch):
    monkeypatch.setattr(distillation, "_PASSAGES_PER_PART", 2)

    def parts_labelled(teacher_id, passages):
        loads = []
        distillation.label_passages(
            lambda: loads.append(1) or trained, teacher_id, passages, tmp_path, lambda done: None
        )
        return len(loads)

    assert parts_labelled("a", TEXT[:4]) == 2
    assert parts_labelled("a", TEXT) == 1
    assert parts_labelled("b", TEXT[:2]) == 1
    assert len(list(tmp_path.iterdir())) == 1


def test_selection_prefers_new_names_and_stops_at_its_budget():
    def select(lines, max_words):
        return list(select_passages(spacy_vn_ta.blank("vi"), lines, SentenceIndex([]), max_words))

    repeats = [f"Hôm qua bà Ngà bán được {n} mớ rau." for n in range(100)]
    chosen = select([*repeats, *TEXT[1:], *TEXT[1:], "Huế | Vinh | Hà Nội | 1975"], 10_000)
    assert sum("Hà Nội" in text for text in chosen) == 4
    assert 3 <= sum("Ngà" in text for text in chosen) < 50
    assert len(select(TEXT, 10)) == 2


def test_fine_tune_keeps_what_was_learned_and_adds_labels(trained_path, examples_for, tmp_path):
    corpus = tmp_path / "food.spacy"
    examples = examples_for(spacy_vn_ta.blank("vi"), ["Bà [Ngà|PER] ăn [phở|FOOD]."])
    DocBin(docs=[example.reference for example in examples]).to_disk(corpus)
    options = ["--train", corpus, "--dev", corpus, "--training.max_steps", 2]
    run("fine-tune", trained_path, *options, "-o", tmp_path / "tuned")
    tuned = spacy.load(tmp_path / "tuned" / "model-last")
    assert "FOOD" in tuned.get_pipe("crf_ner").labels
    assert [ent.text for ent in tuned("Bà Trịnh Thúy Hòa sống ở Huế.").ents][-1] == "Huế"

    with pytest.raises(InputError, match="overwritten"):
        run("fine-tune", tmp_path / "tuned" / "model-last", *options, "-o", tmp_path / "tuned")
