import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics.sequence_labeling import get_entities

from spacy_vn_ta.text.tags import entities_to_tags, tags_to_entities

TAGS = ["O", *(f"{prefix}-{label}" for prefix in "BIES" for label in ("PER", "LOC-CITY"))]
sequences = st.lists(st.sampled_from(TAGS), max_size=12)


@given(sequences)
def test_any_sequence_is_read_as_seqeval_reads_it(tags):
    expected = [(start, last + 1, label) for label, start, last in get_entities(tags)]
    assert tags_to_entities(tags) == expected
    biluo = [{"E": "L", "S": "U"}.get(tag[0], tag[0]) + tag[1:] for tag in tags]
    assert tags_to_entities(biluo) == expected


@given(sequences)
def test_entities_survive_a_trip_through_iob2(tags):
    entities = tags_to_entities(tags)
    written = entities_to_tags(entities, len(tags))
    assert len(written) == len(tags)
    assert tags_to_entities(written) == entities


@pytest.mark.parametrize("tag", ["", "o", "0", "PER", "B-", "X-PER", "B-PER "])
def test_other_strings_are_refused(tag):
    with pytest.raises(ValueError, match="not a tag"):
        tags_to_entities([tag])
