import pytest
from hypothesis import given
from hypothesis import strategies as st
from nervaluate import Evaluator
from seqeval.metrics import f1_score, precision_score, recall_score

from spacy_vn_ta.analysis.classify import ERROR_TYPES, Entity, classify
from spacy_vn_ta.analysis.counts import summarize
from spacy_vn_ta.analysis.patterns import f1_if_fixed
from spacy_vn_ta.text.tags import entities_to_tags, tags_to_entities

tag = st.sampled_from(["O", "O", "B-A", "I-A", "B-B", "I-B"])
tag_pairs = st.lists(st.tuples(tag, tag), min_size=1, max_size=25)
any_entities = st.lists(
    st.builds(
        lambda start, length, label: Entity(start, start + length, label),
        st.integers(0, 15),
        st.integers(1, 6),
        st.sampled_from("AB"),
    ),
    max_size=8,
)


def entities_of(pairs):
    return [[Entity(*e) for e in tags_to_entities(tags)] for tags in zip(*pairs, strict=True)]


def by_definition(entity, others, alone):
    covered = set(range(entity.start, entity.end))
    overlaps = [other for other in others if covered & set(range(other.start, other.end))]
    same_range = [other.label for other in overlaps if other[:2] == entity[:2]]
    if same_range:
        return "CORRECT" if entity.label in same_range else "WRONG_TAG"
    if not overlaps:
        return alone
    return "WRONG_RANGE" if entity.label in [o.label for o in overlaps] else "WRONG_RANGE_AND_TAG"


@given(any_entities, any_entities)
def test_follows_the_definition_in_any_order_and_with_nesting(gold, predicted):
    on_gold, on_predicted = classify(gold, predicted)
    assert [v.type for v in on_gold] == [by_definition(e, predicted, "NO_EXTRACTION") for e in gold]
    assert [v.type for v in on_predicted] == [
        by_definition(e, gold, "NO_ANNOTATION") for e in predicted
    ]
    assert classify(gold[::-1], predicted[::-1]) == (on_gold[::-1], on_predicted[::-1])


@given(tag_pairs)
def test_scores_equal_seqeval(pairs):
    summary = summarize(*classify(*entities_of(pairs)))
    gold, predicted = ([list(tags)] for tags in zip(*pairs, strict=True))
    for name, oracle in (
        ("precision", precision_score),
        ("recall", recall_score),
        ("f1", f1_score),
    ):
        assert summary[name] == pytest.approx(oracle(gold, predicted, zero_division=0))


@given(tag_pairs)
def test_one_to_one_cases_agree_with_nervaluate(pairs):
    gold, predicted = entities_of(pairs)
    verdicts = [verdict for side in classify(gold, predicted) for verdict in side]
    tangled = {e for v in verdicts if len(v.overlaps) > 1 for e in (v.entity, *v.overlaps)}
    sides = [[e for e in side if e not in tangled] for side in (gold, predicted)]
    summary = summarize(*classify(*sides))
    ours = summary["predicted"] | summary["gold"]
    tags = ([entities_to_tags(side, len(pairs))] for side in sides)
    theirs = Evaluator(*tags, tags=["A", "B"], loader="list").evaluate()["overall"]
    assert ours["CORRECT"] == theirs["strict"].correct
    assert ours["NO_EXTRACTION"] == theirs["strict"].missed
    assert ours["NO_ANNOTATION"] == theirs["strict"].spurious
    assert ours["WRONG_TAG"] == theirs["exact"].correct - theirs["strict"].correct
    assert ours["WRONG_RANGE"] == theirs["ent_type"].correct - theirs["strict"].correct
    assert ours["WRONG_RANGE"] + ours["WRONG_RANGE_AND_TAG"] == theirs["exact"].incorrect


@given(tag_pairs, st.sampled_from(ERROR_TYPES))
def test_f1_if_fixed_is_the_f1_after_fixing(pairs, error_type):
    gold, predicted = entities_of(pairs)
    on_gold, on_predicted = classify(gold, predicted)
    repaired = [v.entity for v in on_predicted if v.type != error_type]
    repaired += [v.entity for v in on_gold if v.type == error_type]
    summary = summarize(on_gold, on_predicted)
    promised = f1_if_fixed(summary["gold"], summary["predicted"])[error_type]
    assert promised == summarize(*classify(gold, repaired))["f1"]
