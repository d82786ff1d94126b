import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.training import Example

CONFIG = {"nlp": {"tokenizer": {"@tokenizers": "spacy_vn_ta.WordSegmenter.v1"}}}
CORPUS = ["học sinh|ở|Hà Nội"] * 20 + ["sinh học|ở|Mường Tè", "đi học", "đi|học", "đi|học"]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("vi", config=CONFIG)
    references = [Doc(nlp.vocab, words=sentence.split("|")) for sentence in CORPUS]
    nlp.initialize(lambda: [Example(nlp.make_doc(doc.text), doc) for doc in references])
    return spacy.blank("vi", config=CONFIG).from_bytes(nlp.to_bytes())


def test_joins_what_the_corpus_usually_joins(nlp):
    words = [token.text for token in nlp("Học sinh Hà_Nội đi học ở Mường Tè, Hà\nNội.")]
    assert "|".join(words) == "Học sinh|Hà_Nội|đi|học|ở|Mường|Tè|,|Hà|\n|Nội|."


@given(st.lists(st.sampled_from(["học", "sinh", "Hà", "Nội", " ", "  ", "_", "\n", "."])))
def test_text_is_untouched(nlp, pieces):
    assert nlp("".join(pieces)).text == "".join(pieces)
