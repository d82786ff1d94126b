import pickle
from importlib.resources import files
from itertools import product

import numpy as np
import pytest
import spacy
from spacy.cli.train import train

from spacy_vn_ta import blank
from spacy_vn_ta.layers.svm import build_svm, fit_svm, make_classifier
from spacy_vn_ta.text.batch import TokenBatch
from spacy_vn_ta.text.tags import entities_to_tags
from spacy_vn_ta.vectors.table import VectorTable

WORDS = ["ông", "lê", "khoát", "ở", "huế", "đi", "."]
TABLE = VectorTable.from_words(WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 12)))
MARKED = ["ông [Lê Khoát|PER] ở [Huế|LOC].", "ông [Huế|PER] đi.", "[Lê|PER] ở [Huế|LOC]."] * 9


@pytest.fixture
def vector_file(tmp_path):
    rows = zip(WORDS, TABLE.lookup(WORDS), strict=True)
    lines = (" ".join([word, *map(str, row)]) for word, row in rows)
    (tmp_path / "v.vec").write_text("\n".join(lines), encoding="utf-8")
    return str(tmp_path / "v.vec")


@pytest.fixture
def fitted(examples_for, vector_file):
    def make(marked=MARKED, vectors=vector_file, **config):
        nlp = blank("vi")
        svm = nlp.add_pipe("svm_ner", config=config)
        svm.initialize(lambda: examples_for(nlp, marked), vectors=vectors)
        return nlp

    return make


def entities(doc):
    return [(span.text, span.label_) for span in doc.ents]


@pytest.mark.parametrize("window", [0, 1, 2])
@pytest.mark.parametrize("used", [[0, 3], [0, 1, 4]])
def test_scores_are_scikit_learns(window, used):
    rng, nlp = np.random.default_rng(0), blank("vi")
    texts = [rng.choice([*WORDS[:-1], "lạ"], rng.integers(1, 6)).tolist() for _ in range(30)]
    unit = {w: v / np.linalg.norm(v) for w, v in zip(WORDS, TABLE.lookup(WORDS), strict=True)}
    features = []
    for words in texts:
        padded = [unit.get(word, np.zeros(12)) for word in [""] * window + words + [""] * window]
        features += [np.concatenate(padded[i : i + 2 * window + 1]) for i in range(len(words))]
    features, classes = np.array(features), rng.choice([-1, *used], len(features))
    theirs = make_classifier(0.5).set_params(tol=1e-6)
    theirs.fit(features[classes >= 0], classes[classes >= 0])

    model, batch = build_svm(), TokenBatch(nlp.make_doc("  ".join(words)) for words in texts)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("spacy_vn_ta.layers.svm._TOLERANCE", 1e-6)
        fit_svm(model, batch, classes, TABLE, n_classes=5, window=window, cost=0.5)
    scores = model.predict(batch)
    ours = scores[:, used] if len(used) > 2 else scores[:, used[1]] - scores[:, used[0]]
    np.testing.assert_allclose(ours, theirs.decision_function(features), atol=1e-4)
    assert set(scores.argmax(axis=1)) <= set(used)


def test_tags_are_the_best_legal_sequence(fitted):
    nlp, tags = fitted(), ["O", "B-LOC", "B-PER", "I-LOC", "I-PER"]
    legal = [
        path
        for path in product(tags, repeat=3)
        if all(b[0] != "I" or a[2:] == b[2:] for a, b in zip(("O", *path), path, strict=False))
    ]
    n_repaired = 0
    for words in product(["lê", "khoát", "ở", "huế"], repeat=3):
        doc = nlp(" ".join(words))
        scores = nlp.get_pipe("svm_ner").model.predict(TokenBatch([doc]))
        totals = {path: scores[range(3), list(map(tags.index, path))].sum() for path in legal}
        found = entities_to_tags([(span.start, span.end, span.label_) for span in doc.ents], 3)
        assert totals[tuple(found)] == pytest.approx(max(totals.values()), abs=1e-5)
        n_repaired += found != [tags[best] for best in scores.argmax(axis=1)]
    assert n_repaired


def test_only_a_window_tells_a_person_from_a_place(fitted):
    assert entities(fitted()("ông Huế đi.")) == [("Huế", "PER")]
    assert entities(fitted(window=0)("ông Huế đi.")) == [("Huế", "LOC")]


def test_batches_bytes_and_pickles_agree_with_single_texts(fitted):
    nlp, texts = fitted(), ["ông Lê Khoát ở Huế.", "", " \n", "ông", "Huế", "lạ lạ"]
    expected = [entities(nlp(text)) for text in texts]
    assert expected[0] == [("Lê Khoát", "PER"), ("Huế", "LOC")]
    restored = blank("vi")
    restored.add_pipe("svm_ner")
    for copy in (nlp, restored.from_bytes(nlp.to_bytes()), pickle.loads(pickle.dumps(nlp))):
        assert list(map(entities, copy.pipe(texts))) == expected


def test_a_rulers_entities_stay_even_with_a_tag_never_trained(fitted):
    nlp = fitted()
    nlp.add_pipe("entity_ruler", first=True).add_patterns([{"label": "LOC", "pattern": "Lê Khoát"}])
    assert entities(nlp("ông Lê Khoát ở Huế.")) == [("Lê Khoát", "LOC"), ("Huế", "LOC")]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"vectors": None}, "needs word vectors"),
        ({"marked": ["ông đi."]}, "no entities"),
        ({"marked": ["[Huế|LOC]"]}, "both entities and other words"),
        ({"window": -1}, "window is 0 or more"),
    ],
)
def test_what_cannot_be_fitted_says_why(fitted, options, message):
    with pytest.raises(ValueError, match=message):
        fitted(**options)


def test_ta_paper_trains_and_loads_without_its_vector_file(examples_for, vector_file, tmp_path):
    docs = [example.reference for example in examples_for(blank("ta"), MARKED)]
    spacy.tokens.DocBin(docs=docs).to_disk(corpus := tmp_path / "corpus.spacy")
    paths = {"paths.train": str(corpus), "paths.dev": str(corpus), "paths.vectors": vector_file}
    train(files("spacy_vn_ta.configs") / "ta_paper.cfg", tmp_path / "out", overrides=paths)
    (tmp_path / "v.vec").unlink()
    nlp = spacy.load(tmp_path / "out/model-best")
    assert nlp.meta["performance"]["ents_f"] == 1
    assert entities(nlp("Lê ở Huế.")) == [("Lê", "PER"), ("Huế", "LOC")]
