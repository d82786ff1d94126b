import json
import pickle
import re
import unicodedata

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.cli.evaluate import evaluate
from spacy.scorer import get_ner_prf
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example

import spacy_vn_ta
from spacy_vn_ta.pipeline.evaluation import analyze_pipeline
from spacy_vn_ta.pipeline.scorer import make_entity_scorer, score_entities
from spacy_vn_ta.vectors.table import VectorTable

vocab = spacy.blank("xx").vocab
tag = st.sampled_from(["O", "B-A", "I-A", "B-B"])


def tagged(words, tags):
    return Doc(vocab, words, ents=tags.split() if tags else None)


def ruler(**names):
    nlp = spacy_vn_ta.blank("vi")
    patterns = [{"label": label, "pattern": name} for label in names for name in names[label]]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    return nlp


@given(st.lists(st.lists(st.tuples(tag, tag), min_size=1, max_size=9), max_size=3))
def test_the_scorer_equals_spacys_on_gold_tokens(texts):
    examples = [
        Example(
            *(
                tagged(["a"] * len(tags), re.sub("^I", "B", " ".join(tags)))
                for tags in zip(*rows, strict=True)
            )
        )
        for rows in texts
    ]
    ours, theirs = pickle.loads(pickle.dumps(make_entity_scorer()))(examples), get_ner_prf(examples)
    per_type = theirs.pop("ents_per_type") or {}
    assert (ours.pop("ents_per_type") or {}) == {k: pytest.approx(v) for k, v in per_type.items()}
    assert ours == pytest.approx(theirs)


def test_the_scorer_is_strict_whatever_the_tokens_and_whitespace():
    gold = tagged(["ông", "Lê Khoát"], "O B-PER")
    for tags, f1 in (("O O B-PER I-PER", 1), ("O B-PER I-PER I-PER", 1), ("O O O B-PER", 0)):
        example = Example(tagged(["ông", "\n", "Lê", "Khoát"], tags), gold)
        assert score_entities([example])["ents_f"] == f1
    with pytest.raises(ValueError, match="more than whitespace"):
        score_entities([Example(tagged(["ông"], "O"), gold)])


def test_only_predictions_wholly_in_unannotated_text_are_ignored():
    words = list("abcd")
    gold = tagged(words, None)
    gold.set_ents([Span(gold, 0, 1, "A")], outside=[gold[1:2]], default="missing")
    assert score_entities([Example(tagged(words, "B-A O B-A B-A"), gold)])["ents_p"] == 1
    assert score_entities([Example(tagged(words, "B-A B-A I-A O"), gold)])["ents_p"] == 0.5
    unannotated = Example(tagged(words, "B-A O O O"), tagged(words, None))
    assert score_entities([unannotated])["ents_f"] is None


def test_error_spans_survive_docbin_and_need_gold():
    nlp = ruler(PER=["Huế"], ORG=["mưa"], LOC=["Vinh"])
    nlp.add_pipe("error_analysis")
    assert not nlp("Huế").spans
    doc = nlp.make_doc("An ở Huế mưa Vinh")
    doc.spans["gold"] = [Span(doc, 4, 5, "LOC"), Span(doc, 2, 3, "LOC"), Span(doc, 0, 1, "PER")]
    (doc,) = DocBin().from_bytes(DocBin(docs=[nlp(doc)]).to_bytes()).get_docs(spacy.vocab.Vocab())
    assert [(s.text, s.label_, s.id_) for s in doc.spans["gold_errors"]] == [
        ("An", "NO_EXTRACTION", "PER"),
        ("Huế", "WRONG_TAG", "LOC"),
    ]
    assert [(s.text, s.label_, s.id_) for s in doc.spans["predicted_errors"]] == [
        ("Huế", "WRONG_TAG", "PER"),
        ("mưa", "NO_ANNOTATION", "ORG"),
    ]


def test_spacy_evaluate_carries_the_counts(tmp_path):
    nlp = ruler(PER=["Khoát"])
    nlp.add_pipe("error_analysis")
    nlp.to_disk(tmp_path / "model")
    gold = Doc(vocab, ["Lê Khoát", "đến"], [True, False], ents=["B-PER", "O"])
    DocBin(docs=[gold]).to_disk(tmp_path / "gold.spacy")
    evaluate(str(tmp_path / "model"), tmp_path / "gold.spacy", tmp_path / "scores.json")
    counts = json.loads((tmp_path / "scores.json").read_text())["error_analysis"]
    assert (counts["f1"], counts["labels"]["PER"]["gold"]["WRONG_RANGE"]) == (0, 1)


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_entities_keep_their_place_in_respelt_text(form):
    words = [unicodedata.normalize(form, word) for word in ["ß", "ở", "\u0301", "Đà Nẵng", "Huế"]]
    name = words[3]
    nlp = ruler(LOC=[name, words[4], name.upper(), "Da Nang", "Hue"])
    report = analyze_pipeline(nlp, [tagged(words, "O O O B-LOC B-LOC")], robustness=True)
    assert {name: scores["recall"] for name, scores in report["robustness"].items()} == {
        "as written": 1,
        "lower case": 0,
        "upper case": 0.5,
        "no diacritics": 1,
    }


def test_gold_tokens_of_another_kind_are_noted():
    nlp, gold = ruler(LOC=["Hà Nội"]), [tagged(["ở", "Hà Nội"], "O B-LOC")]
    assert analyze_pipeline(nlp, gold)["f1"] == 1
    report = analyze_pipeline(nlp, gold, gold_tokens=True)
    assert report["f1"] == 0
    assert "syllables" in report["notes"][-1]
    syllables = [tagged(["ở", "Hà", "Nội"], "O B-LOC I-LOC"), tagged([], None)]
    report = analyze_pipeline(nlp, syllables, gold_tokens=True)
    assert (report["f1"], report["notes"]) == (1, [])


def test_a_doc_past_the_pipelines_limit_is_run_by_sentence():
    nlp = ruler(LOC=["Huế"])
    nlp.max_length = 10
    assert analyze_pipeline(nlp, [tagged(["Huế", "."] * 5, "B-LOC O " * 5)])["f1"] == 1


@pytest.mark.parametrize("source", ["vocab", "pipe"])
def test_names_without_a_vector(source):
    nlp, gold = ruler(LOC=["Hà Nội"]), [tagged(["Hà Nội", "Hà Nam"], "B-LOC B-LOC")]
    assert "with a word that has no vector" not in analyze_pipeline(nlp, gold)["slices"]
    if source == "vocab":
        for word in ("Hà", "Nội"):
            nlp.vocab.set_vector(word, np.ones(2, "f"))
    else:
        nlp.add_pipe("error_analysis").vectors = VectorTable.from_words(["hà", "nội"], np.eye(2))
    rates = analyze_pipeline(nlp, gold)["slices"]["with a word that has no vector"]["gold"]
    assert rates == {"count": 1, "errors": 1, "error_rate": 1, "error_rate_of_rest": 0}
