import numpy as np
from gensim.models.fasttext import FastTextKeyedVectors
from hypothesis import given
from hypothesis import strategies as st

from spacy_vn_ta.vectors.subwords import average_subwords

BUCKETS = np.random.default_rng(0).normal(size=(97, 5)).astype(np.float16)


@given(
    st.lists(st.text("abđệசெ்🙂_", min_size=1, max_size=9), min_size=1, max_size=4),
    st.integers(1, 3),
    st.integers(0, 3),
)
def test_unknown_words_get_gensims_vectors(keys, shortest, spread):
    theirs = FastTextKeyedVectors(5, shortest, shortest + spread, len(BUCKETS))
    theirs.vectors_ngrams = BUCKETS.astype(np.float32)
    ours = average_subwords(keys, BUCKETS, shortest, shortest + spread)
    np.testing.assert_allclose(ours, [theirs[key] for key in keys], atol=1e-5)
