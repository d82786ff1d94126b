"""What is kept of each distinct token equals what would be worked out afresh."""

import pickle

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.attrs import LIKE_URL, ORTH
from spacy.lang.ta.lex_attrs import _num_words

import spacy_vn_ta
from spacy_vn_ta.text.keys import normal_form
from spacy_vn_ta.text.token_types import TokenTypes
from spacy_vn_ta.text.tokenizer import make_tokenizer

NLP = spacy_vn_ta.blank("ta")
PIECES = [*"aĐ1௧/.,:_ \nகூ", "Hòa", "www.", "http://", "vn", "பத்து", "ற்று", "ரத்து", "சத்து"]
STEMS = [word[:cut] for word in _num_words for cut in (-4, -3, -2, None) if word[:cut]]
pieces = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join)


@given(st.lists(pieces, min_size=1, max_size=6), st.sampled_from([1, 3, 1000]))
def test_tokens_that_share_a_slot_keep_their_own_forms(texts, n_slots):
    shared = TokenTypes(n_slots)
    for doc in NLP.pipe(texts * 2):
        orths = np.unique(doc.to_array(ORTH))
        forms, kinds = shared.describe([doc], orths)
        assert forms == [normal_form(NLP.vocab.strings[orth]) for orth in orths.tolist()]
        assert kinds.tolist() == TokenTypes(1).describe([doc], orths)[1].tolist()


def attributes(getters, text):
    return {attribute: get(text) for attribute, get in getters.items()}


SPACY_GETTERS = spacy.blank("ta").vocab.lex_attr_getters


@given(st.one_of(pieces, st.text(min_size=1)))
def test_lexical_attributes_are_spacy_s(text):
    assert attributes(NLP.vocab.lex_attr_getters, text) == attributes(SPACY_GETTERS, text)


@pytest.mark.parametrize("ending", ["", ",", "பத்து", "ற்று", "ரத்து", "சத்து"])
def test_tamil_number_words_are_spacy_s(ending):
    for text in (stem + ending for stem in STEMS):
        assert attributes(NLP.vocab.lex_attr_getters, text) == attributes(SPACY_GETTERS, text)


def test_a_user_s_own_getter_stays_and_the_vocabulary_pickles():
    nlp = spacy.blank("ta")
    nlp.vocab.lex_attr_getters[LIKE_URL] = bool
    make_tokenizer(nlp)
    vocab = pickle.loads(pickle.dumps(nlp.vocab))
    assert vocab["ஐந்து"].like_url and vocab["ஐந்து"].like_num
