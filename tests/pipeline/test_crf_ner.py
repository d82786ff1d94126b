"""Training and prediction."""

import itertools
import unicodedata

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc, Span
from spacy.training import Example
from thinc.api import set_dropout_rate

import spacy_vn_ta
from spacy_vn_ta.layers import predictor
from spacy_vn_ta.layers.blstm import find_shim
from spacy_vn_ta.nn.biluo import UNKNOWN, count_tags, read_spans
from spacy_vn_ta.nn.int16_matmul import HAS_FAST_INT16
from spacy_vn_ta.pipeline.known_tags import gold_tags
from spacy_vn_ta.text.batch import TokenBatch
from spacy_vn_ta.text.keys import normal_form

SMALL = {"input_width": 32, "hidden_width": 32}


def names(doc):
    return [(normal_form(ent.text), ent.label_) for ent in doc.ents]


def scores(doc):
    return [ent._.score for ent in doc.ents]


def test_learns_its_training_data(trained, examples_for):
    result = trained.evaluate(examples_for(trained))
    assert result["ents_f"] == 1
    assert set(result["ents_per_type"]) == {"PER", "LOC", "ORG", "LOC-CITY"}


@pytest.mark.parametrize(
    "model",
    [
        SMALL | {"char_filters": 0, "shapes": False, "reduced_precision": False},
        {
            "@architectures": "spacy.HashEmbedCNN.v2",
            "width": 32,
            "depth": 1,
            "embed_size": 300,
            "window_size": 1,
            "maxout_pieces": 2,
            "subword_features": True,
            "pretrained_vectors": False,
        },
    ],
    ids=["no character CNN", "spaCy's tok2vec"],
)
def test_other_encoders(model, examples_for, fit):
    spacy.util.fix_random_seed(0)
    nlp = spacy_vn_ta.blank("vi")
    nlp.add_pipe("crf_ner", config={"model": model})
    fit(nlp, examples_for(nlp), steps=100)
    restored = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    assert restored.evaluate(examples_for(restored))["ents_f"] > 0.9
    assert [len(doc.ents) for doc in restored.pipe(["", "Bà  Ngà gặp bà Ngà.", " "])] == [0, 2, 0]


def test_a_seed_gives_the_same_model_twice(examples_for, fit):
    def weights():
        spacy.util.fix_random_seed(3)
        nlp = spacy_vn_ta.blank("vi")
        pipe = nlp.add_pipe("crf_ner", config={"model": SMALL})
        fit(nlp, examples_for(nlp), steps=5)
        return pipe.model.to_bytes()

    assert weights() == weights()


def test_a_doc_gets_the_same_result_alone_and_in_any_batch(trained_path, examples_for):
    nlp = spacy.load(trained_path)
    texts = [eg.text for eg in examples_for(nlp)] + ["", "\u200b", "Kim Lân " * 400, "x" * 100_000]
    alone = [nlp(text) for text in texts]
    for order in (np.random.default_rng(seed).permutation(len(texts)) for seed in range(3)):
        docs = spacy.load(trained_path).pipe([texts[i] for i in order], batch_size=5)
        for index, doc in zip(order, docs, strict=True):
            assert names(doc) == names(alone[index])
            assert scores(doc) == pytest.approx(scores(alone[index]), abs=1e-4)


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("Thúy Hòa", "Thuý Hoà").replace("Đ", "Ð"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace(" ", "_", 2),
        lambda text: "\ufeff  " + text.replace(" ", " \u200b ") + "\r\n",
    ],
)
def test_equivalent_spellings_predict_alike(trained, examples_for, respell):
    for example in examples_for(trained):
        plain, doc = trained(example.text), trained(respell(example.text))
        assert doc.text == respell(example.text)
        assert names(doc) == names(plain)
        assert scores(doc) == pytest.approx(scores(plain), abs=1e-4)
        assert all(ent.text == ent.text.strip() for ent in doc.ents)


def test_an_article_is_read_as_its_sentences(trained, examples_for):
    sentences = [eg.text for eg in examples_for(trained) if eg.text.endswith(".")]
    article, parts = trained(" ".join(sentences)), list(trained.pipe(sentences))
    assert [sentence.text for sentence in article.sents] == sentences
    assert names(article) == [name for part in parts for name in names(part)]
    assert scores(article) == pytest.approx([s for part in parts for s in scores(part)], abs=1e-4)


@pytest.mark.parametrize("repeats", [253, 254, 255, 256, 5000])
def test_a_name_in_endless_text_is_found_once_and_whole(trained, repeats):
    assert names(trained("và " * repeats + "Lê Văn Khoát mua")) == [("Lê_Văn_Khoát", "PER")]


def test_threshold_drops_doubtful_entities(trained_path):
    text = "Bà Ngà gặp bà Ngà. Kim về Vinh và Sao Lê ở Văn Huế."
    found = sorted(scores(spacy.load(trained_path)(text)))
    config = {"components.crf_ner.threshold": (found[0] + found[1]) / 2}
    assert sorted(scores(spacy.load(trained_path, config=config)(text))) == found[1:]


def test_decoding_by_spans_fits_around_earlier_entities(trained_path):
    nlp = spacy.load(trained_path, config={"components.crf_ner.decode_above": 0.35})
    text = "Ông Nguyễn Văn An đến Hà Nội. Bà Ngà gặp bà Ngà."
    by_path = spacy.load(trained_path)(text)
    assert names(nlp(text)) == names(by_path)
    assert scores(nlp(text)) == pytest.approx(scores(by_path))

    doc = nlp.make_doc(text)
    doc.set_ents([Span(doc, 1, 4, "ORG"), Span(doc, 6, 7, "NEW")], blocked=[doc[9:10]])
    found = {(ent.start, ent.end): (ent.label_, ent._.score) for ent in nlp(doc).ents}
    assert (found[1, 4], found[6, 7], found[12, 13][0]) == (("ORG", None), ("NEW", None), "PER")
    assert (9, 10) not in found


def test_temperature_tempers_scores_and_keeps_the_best_path(trained, trained_path):
    text = "Ông Nguyễn Văn An đến Hà Nội."
    warm = spacy.load(trained_path, config={"components.crf_ner.temperature": 3})(text)
    assert names(warm) == names(trained(text))
    assert (np.array(scores(warm)) < scores(trained(text))).all()


@pytest.mark.parametrize(
    "setting", [{"decode_above": 0}, {"decode_above": 1}, {"temperature": 0}, {"threshold": 2}]
)
def test_a_setting_out_of_range_is_refused_by_name(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        spacy_vn_ta.blank("vi").add_pipe("crf_ner", config=setting)


@pytest.mark.parametrize("reduced_precision", [True, False])
@pytest.mark.parametrize("cached_forms", [5, 1000])
def test_prediction_computes_what_training_does(reduced_precision, cached_forms, monkeypatch):
    monkeypatch.setattr(predictor, "CACHED_FORMS", cached_forms)
    config = {"components.crf_ner.model.reduced_precision": reduced_precision}
    nlp = spacy_vn_ta.load("vi", config=config)
    model = nlp.get_pipe("crf_ner").model
    set_dropout_rate(model, 0)
    shim = find_shim(model)
    assert shim.encoder.pairs
    monkeypatch.setattr(type(shim), "uses_bfloat16", False)
    for text in ["Hà Nội. Nội Bài ở Hà Nội", "Ông An", "xqz ở Đà Nẵng và Hà Nội " * 9, "Ông An"]:
        docs = [nlp.make_doc(text)]
        expected = model.begin_update(docs)[0][0]
        tolerance = 0.1 if reduced_precision else 1e-3
        np.testing.assert_allclose(model.predict(docs)[0], expected, atol=tolerance)


@pytest.mark.skipif(not HAS_FAST_INT16, reason="only fixed point repeats to the last bit")
@pytest.mark.parametrize("lang", ["vi", "ta"])
def test_scores_do_not_depend_on_what_was_tagged_before(lang):
    words = [
        "Ông",
        "An",
        "ở",
        "Hà",
        "Nội",
        "và",
        "Đà",
        "Nẵng",
        "aa",
        "Công",
        "ty",
        "Sao",
        "Mai",
        "கயல்விழி",
        "மதுரை",
        "வந்தார்",
        ".",
    ]
    texts = [" ".join(pair) for pair in itertools.permutations(words, 2)]
    alone, together = (spacy_vn_ta.load(lang) for _ in range(2))
    predict_alone, predict_together = (
        n.get_pipe("crf_ner").model.predict for n in (alone, together)
    )
    docs = list(map(alone.make_doc, [*words, *texts]))
    expected = np.concatenate([predict_alone([doc])[0] for doc in docs])
    np.testing.assert_array_equal(predict_together(docs)[0], expected)
    first, second = (find_shim(n.get_pipe("crf_ner").model).predictor for n in (alone, together))
    for form, slot in first.slots.items():
        assert first.inputs[slot].equal(second.inputs[second.slots[form]])


def test_a_label_added_after_predicting_is_scored(trained):
    pipe, docs = trained.get_pipe("crf_ner"), [trained.make_doc("Ông An")]
    n_tags = pipe.model.predict(docs)[0].shape[1]
    pipe.add_label("NEW")
    assert pipe.model.predict(docs)[0].shape[1] == n_tags + 4


def test_the_cache_is_bounded(trained, monkeypatch):
    monkeypatch.setattr(predictor, "CACHED_FORMS", 50)
    monkeypatch.setattr(find_shim(trained.get_pipe("crf_ner").model), "_predictor", None)
    expected = scores(trained("Bà Ngà gặp bà Ngà."))
    for start in range(0, 400, 40):
        trained(" ".join(f"từ{number}" for number in range(start, start + 40)))
        assert len(find_shim(trained.get_pipe("crf_ner").model).predictor.slots) <= 50
    assert scores(trained("Bà Ngà gặp bà Ngà.")) == pytest.approx(expected, abs=1e-4)


def tags_for(reference, predicted_words):
    batch = TokenBatch([Doc(reference.vocab, predicted_words)])
    return gold_tags(batch, [reference], ["LOC"])


def test_gold_is_aligned_across_tokenizations(trained):
    reference = Doc(trained.vocab, ["ở", "Hà_Nội", "."], ents=["O", "B-LOC", "O"])
    spans = read_spans(tags_for(reference, ["ở", " ", "Hà", "Nội", "."]), count_tags(1))
    assert np.array(spans).tolist() == [[1], [3], [0]]


def test_missing_misaligned_and_unknown_gold_is_not_read_as_outside(trained):
    reference = Doc(trained.vocab, ["ở", "Hà", "Nội", "xa", "Sao", "đi", "về"])
    entities = [Span(reference, 1, 3, "LOC"), Span(reference, 4, 5, "ORG")]
    reference.set_ents(entities, missing=[reference[5:6]])
    tags = tags_for(reference, ["ở", "Hà", "Nộixa", "Sao", "đi", "về"])
    assert tags.tolist() == [0, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, 0]


def test_an_unannotated_doc_teaches_nothing(trained):
    example = Example(trained.make_doc("Ông An ở Huế"), trained.make_doc("Ông An ở Huế"))
    assert trained.update([example])["crf_ner"] == pytest.approx(0, abs=1e-6)


def test_a_label_seen_only_in_test_data_is_a_miss(trained, examples_for):
    result = trained.evaluate(examples_for(trained, ["Bà [Ngà|NEW] gặp bà [Ngà|PER]."]))
    assert (result["ents_r"], result["ents_per_type"]["NEW"]["r"]) == (0.5, 0)


def test_no_entities_is_a_clear_error():
    nlp = spacy_vn_ta.blank("vi")
    nlp.add_pipe("crf_ner")
    with pytest.raises(ValueError, match="no entities"):
        nlp.initialize()
    with pytest.raises(ValueError, match="untrained"):
        nlp("Huế")
