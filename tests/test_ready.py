import pytest

import spacy_vn_ta
from spacy_vn_ta.loading import READY_PIPELINES
from spacy_vn_ta.training.shipping import MAX_BYTES


@pytest.mark.parametrize(
    ("lang", "text", "names"),
    [
        ("vi", "Bà Trần Thị Lụa đến tỉnh Nghệ An.", ["Trần Thị Lụa", "tỉnh Nghệ An"]),
        ("ta", "அமைச்சர் இளங்கோவன் நேற்று மதுரையில் பேசினார்.", ["இளங்கோவன்", "மதுரையில்"]),
    ],
)
def test_ready_pipelines(lang, text, names):
    nlp = spacy_vn_ta.load(lang)
    assert nlp.get_pipe("crf_ner").labels == ("LOC", "ORG", "PER")
    assert [(e.text, e.label_) for e in nlp(text).ents] == [(names[0], "PER"), (names[1], "LOC")]
    files = (READY_PIPELINES / lang).rglob("*")
    assert sum(path.stat().st_size for path in files) <= MAX_BYTES


def test_unknown_language():
    with pytest.raises(ValueError, match="expected one of vi, ta"):
        spacy_vn_ta.load("en")
