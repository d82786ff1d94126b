import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_vn_ta import blank
from spacy_vn_ta.text.overlap import MIN_WORDS, SentenceIndex, sentence_texts

SENTENCE = "Bà Trịnh Thúy Hòa đến Huế."


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (unicodedata.normalize("NFD", SENTENCE.upper()), True),
        ('Trưa nay , " bà Trịnh_Thuý_Hoà đến Huế " và về .', True),
        ("Bà Trịnh Thúy Hòa đến Vinh.", False),
        ("Bà Trịnh Thúy Hòa đến Huếch.", False),
        ("Cảm ơn.", False),
    ],
)
def test_sentences_are_compared_by_keys(text, found):
    assert SentenceIndex([SENTENCE, "Cảm ơn."]).found_in(text) == found


@given(st.lists(st.text("ab", max_size=8), max_size=4), st.text("ab", max_size=20))
def test_against_substring_search(sentences, text):
    expected = any(len(sentence) >= MIN_WORDS and sentence in text for sentence in sentences)
    assert SentenceIndex(map(" ".join, sentences)).found_in(" ".join(text)) == expected


def test_a_doc_of_short_sentences_is_found_whole():
    text = "Trời mưa to. Tôi ở nhà."
    assert SentenceIndex(sentence_texts([blank("vi")(text)])).found_in(text)
