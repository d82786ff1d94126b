import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics import f1_score
from sklearn import metrics

from spacy_vn_ta.analysis.token_metrics import Tagged, TokenCounts, major_tags, weighted_average
from spacy_vn_ta.reports.tokens import confusion_matrix

TAGS = ["O", "B-A", "I-A", "B-B", "I-B"]
TAG = st.sampled_from(TAGS)


@pytest.mark.filterwarnings("ignore")
@given(st.lists(st.lists(st.tuples(TAG, TAG), min_size=1), max_size=4))
def test_against_scikit_learn_and_seqeval(texts):
    texts = [[("B-A", "O")], *texts]
    gold, predicted = ([[pair[side] for pair in text] for text in texts] for side in (0, 1))
    counts = TokenCounts()
    for tags, guesses in zip(gold, predicted, strict=True):
        counts.add([], [Tagged(["w"] * len(tags), tags)], [guesses])
    summary, flat = counts.summarize(), (sum(gold, []), sum(predicted, []))

    assert summary["accuracy"]["overall"] == pytest.approx(metrics.accuracy_score(*flat))
    assert summary["all_o_accuracy"] == flat[0].count("O") / len(flat[0])
    assert summary["entities"]["f1"] == pytest.approx(f1_score(gold, predicted))
    report = metrics.classification_report(*flat, labels=list(summary["tags"]), output_dict=True)
    ours = summary["tags"] | {"weighted avg": weighted_average(list(summary["tags"].values()))}
    for tag, scores in ours.items():
        assert list(scores.values()) == pytest.approx(list(report[tag].values()))
    matrix = confusion_matrix(summary["confusion"], TAGS)
    np.testing.assert_array_equal(matrix, metrics.confusion_matrix(*flat, labels=TAGS))


def test_known_unknown_and_ambiguous_words():
    counts = TokenCounts()
    train = [Tagged("abb", ["O", "O", "B-A"])]
    counts.add(train, [Tagged("aabc", ["O", "O", "B-A", "B-B"])], [["O", "O", "O", "B-B"]])
    summary = counts.summarize()
    assert summary["tokens"] == {"overall": 4, "known": 3, "unknown": 1, "ambiguous": 1}
    assert summary["accuracy"] == {"overall": 0.75, "known": 2 / 3, "unknown": 1, "ambiguous": 0}


def test_major_tags_are_ranked_by_entities_and_the_rest_are_pooled():
    counts, tags = TokenCounts(), ["B-A", "I-A", "I-A", "I-A", "B-B", "B-B"]
    counts.add([], [Tagged("abcdef", tags)], [tags])
    summary = counts.summarize()
    assert major_tags([summary], None) == ["B-B", "B-A", "I-A"]
    assert major_tags([summary], 1) == ["B-B"]
    assert confusion_matrix(summary["confusion"], ["B-B", "other"]).tolist() == [[2, 0], [0, 4]]
