from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_vn_ta import blank
from spacy_vn_ta.text.keys import lookup_key
from spacy_vn_ta.vectors.vocabulary import capitalised_shares

NLP = blank("vi")
PIECES = ["Hòa", "hoà", "a", "_", " ", "\u00a0", ".", "மழை", "\u200b", "@k_v", "www.a.vn", "1,5"]


def keys_of(spool):
    return [spool.keys[key_id] for ids, _ in spool for key_id in ids]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_keys_are_those_of_the_pipelines_tokens(spooled, line):
    expected = [key for token in NLP(line) if (key := lookup_key(token.text))]
    assert keys_of(spooled([line])[0])[:-1] == expected


def test_segmented_words_are_split_or_kept(spooled):
    line = "(Học_sinh) _ Bà_Rịa-Vũng_Tàu"
    assert " ".join(keys_of(spooled([line])[0])) == "( học sinh ) bà rịa - vũng tàu "
    assert (
        " ".join(keys_of(spooled([line], segmented=True)[0])) == "( học_sinh ) bà_rịa - vũng_tàu "
    )


def test_a_share_of_lines_is_repeated_without_diacritics(spooled):
    _, vocabulary = spooled(["Đà Nẵng", "ba"] * 200, unaccented=0.25, pairs=5)
    counts = dict(zip(vocabulary.keys, vocabulary.counts, strict=True))
    assert counts["đà_nẵng"] == counts["ba"] == 200
    assert 30 < counts["da_nang"] == counts["da"] < 70


@given(st.lists(st.lists(st.sampled_from("aabbc,"), min_size=1), min_size=1))
def test_counts_of_words_and_pairs(spooled, lines):
    expected = Counter(word for line in lines for word in line)
    expected.update(f"{a}_{b}" for line in lines for a, b in pairwise(line) if "," not in (a, b))
    _, vocabulary = spooled(map(" ".join, lines), pairs=100, min_count=2)
    found = dict(zip(vocabulary.keys, vocabulary.counts, strict=True))
    assert found == {key: count for key, count in expected.items() if count >= 2}


def test_limits_keep_the_most_frequent(spooled):
    _, vocabulary = spooled(["c b a b a b a a"], max_words=2, pairs=1)
    assert vocabulary.keys == ["a", "b", "b_a"]


def test_capitalisation_counts_only_where_it_is_a_choice(spooled):
    lines = ["Ông An đi . Ông về", "gặp ông An", "GẶP ÔNG AN", "bình an"]
    spool, vocabulary = spooled(lines, pairs=100)
    shares = dict(zip(vocabulary.keys, capitalised_shares(spool, vocabulary).tolist(), strict=True))
    assert shares["ông"] == pytest.approx([0.5 / 2] * 2)
    assert shares["an"] == pytest.approx([2.5 / 4] * 2)
    assert shares["ông_an"] == pytest.approx([0.5 / 2, 2.5 / 3])
    assert shares["gặp"] == [0.5, 0.5]
