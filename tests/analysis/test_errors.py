import json
import re
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, Span

import spacy_vn_ta
from spacy_vn_ta.analysis import TextMismatch, analyze_errors, compare_systems
from spacy_vn_ta.analysis.joined import JoinedDocs
from spacy_vn_ta.analysis.marking import labelled_docs
from spacy_vn_ta.analysis.outcome import Outcome

nlp = spacy_vn_ta.blank("vi")
MARK = re.compile(r"\[(.*?)\|([\w-]+)(?:\|([\d.]+))?\]")


def docs(*texts):
    """From `[name|LABEL]` or `[name|LABEL|score]`."""
    result = []
    for text in texts:
        doc = nlp(MARK.sub(r"\1", text))
        spans = []
        for match in MARK.finditer(text):
            start = len(MARK.sub(r"\1", text[: match.start()]))
            spans.append(doc.char_span(start, start + len(match[1]), match[2]))
            if match[3]:
                doc.user_data["._.", "score", start, spans[-1].end_char] = float(match[3])
        doc.ents = spans
        result.append(doc)
    return result


def words(tokens, tags):
    return [Doc(nlp.vocab, tokens, ents=tags.split())]


def found(counts):
    return {name: count for name, count in counts.items() if count}


@pytest.mark.parametrize(
    ("gold", "predicted", "error_type"),
    [
        ("[Việt_Nam|LOC]", "Việt_Nam", "NO_EXTRACTION"),
        ("Châu Âu", "[Châu Âu|PER]", "NO_ANNOTATION"),
        ("Ca_sĩ [Nguyễn Văn A|PER]", "[Ca_sĩ Nguyễn Văn A|PER]", "WRONG_RANGE"),
        ("Khám phá [Yangsuri|LOC]", "Khám phá [Yangsuri|PER]", "WRONG_TAG"),
        ("gian_hàng [Apple|ORG]", "[gian_hàng Apple|LOC]", "WRONG_RANGE_AND_TAG"),
    ],
)
def test_the_papers_examples(gold, predicted, error_type):
    report = analyze_errors(docs(gold), docs(predicted))
    assert found(report["gold"]) == ({error_type: 1} if "[" in gold else {})
    assert found(report["predicted"]) == ({error_type: 1} if "[" in predicted else {})
    assert [case["types"] for case in report["errors"]] == [[error_type]]


def test_part_of_a_gold_token_is_a_wrong_range():
    report = analyze_errors(words(["Lê Văn Khoát"], "B-PER"), docs("Lê Văn [Khoát|PER]"))
    assert (report["f1"], found(report["gold"])) == (0, {"WRONG_RANGE": 1})
    assert report["words_dropped"][0]["word"] == "Lê Văn"


def test_merges_and_splits():
    apart, together = docs("[Lê Khoát|PER] [Huế|LOC]"), docs("[Lê Khoát Huế|PER]")
    report = analyze_errors(apart, together)
    assert found(report["gold"]) == {"WRONG_RANGE": 1, "WRONG_RANGE_AND_TAG": 1}
    assert found(report["predicted"]) == {"WRONG_RANGE": 1}
    assert (report["merges"], report["splits"], report["words_added"]) == (1, 0, [])
    assert [case["types"][-1] for case in report["errors"]] == ["MERGE"]
    assert analyze_errors(together, apart)["errors"][0]["types"][-1] == "SPLIT"


@pytest.mark.parametrize(
    "predicted",
    [
        ["[Lê Thúy Hòa|PER] ở [Đà Nẵng|LOC] .", "[லக்ஷணா|PER]"],
        ["[Lê_Thúy_Hòa|PER]", "", "ở  [Đà\u00a0Nẵng|LOC]. [லக்\u200cஷணா|PER]"],
        [unicodedata.normalize("NFD", "[Lê Thuý Hoà|PER] ở [Ðà Nẵng|LOC]. [லக்ஷணா|PER]")],
    ],
)
def test_spacing_spelling_and_document_boundaries_may_differ(predicted):
    gold = docs("[Lê Thúy Hòa|PER] ở [Đà Nẵng|LOC].", "[லக்ஷணா\u200c|PER]")
    assert analyze_errors(gold, docs(*predicted))["f1"] == 1
    assert analyze_errors(docs(*predicted), gold)["f1"] == 1


def test_an_underscore_counts_where_the_texts_agree_on_it():
    assert analyze_errors(docs("#[மதுரை|LOC]_மழை"), docs("#[மதுரை_|LOC]மழை"))["f1"] == 0


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        (["ở Huê", "và Vinh"], r"gold has 'ế' .*\(document 1\), the prediction has 'ê'"),
        (["ở Huế", "và vinh"], r"gold has 'V' .*\(document 2\), the prediction has 'v'"),
        (["ở Huế"], "gold has 'v'.* the prediction ends after 'ở Huế'"),
        (["ở Huế và Vinh nữa"], "gold ends after .* the prediction has 'n'"),
        (["và Vinh", "ở Huế"], "differ in their order"),
        ([], "the prediction ends"),
    ],
)
def test_other_texts_are_refused_at_the_first_difference(predicted, message):
    with pytest.raises(TextMismatch, match=message):
        analyze_errors(docs("ở [Huế|LOC]", "và Vinh"), docs(*predicted))


pieces = st.sampled_from(["Hòa", "e\u0302", "_", "\u200b", "👩", "…", "மழை", ".", "http://a.vn"])
rows = st.lists(st.tuples(pieces, *[st.sampled_from(["O", "B-A", "I-A", "B-B"])] * 2), min_size=1)


@given(rows, st.booleans())
def test_any_text_scores_as_its_tags_and_saved_docs_carry_the_same_errors(rows, glued):
    tokens, gold_tags, tags = map(list, zip(("ở", "O", "O"), *rows, strict=True))
    gold = [Doc(nlp.vocab, tokens, ents=gold_tags)]
    predicted = [Doc(nlp.vocab, tokens, [not glued] * len(tokens), ents=tags)]
    report = json.loads(json.dumps(analyze_errors(gold, predicted), allow_nan=False))
    expected, given_ = ({(e.start, e.end, e.label) for e in d[0].ents} for d in (gold, predicted))
    assert report["gold"]["CORRECT"] == len(expected & given_)
    (doc,) = labelled_docs(Outcome(JoinedDocs(gold), predicted))
    assert doc.text == gold[0].text
    for side in ("gold", "predicted"):
        listed = [e["type"] for case in report["errors"] for e in case[side]]
        assert [span.label_ for span in doc.spans[f"{side}_errors"]] == listed
        assert len(listed) == sum(report[side].values()) - report[side]["CORRECT"]


def test_nothing_to_score_is_no_crash():
    for texts in ([], [""], ["  "]):
        assert analyze_errors(docs(*texts), docs(*texts))["errors"] == []
        assert compare_systems(docs(*texts), docs(*texts), docs(*texts))["bootstrap"]["high"] == 0


def test_predictions_in_unannotated_text_are_left_out_with_a_note():
    report = analyze_errors([*docs("[Huế|LOC]"), nlp("Vinh")], docs("[Huế|LOC] [Vinh|LOC]"))
    assert report["f1"] == 1
    assert "not annotated" in report["notes"][0]


def test_a_case_has_its_sentence_offsets_and_line():
    tokens = ["Mưa", ".", "Ở", "Huế", "lạnh", ".", "Hết"]
    starts = [True, False, True, False, False, False, True]
    doc = Doc(nlp.vocab, tokens, sent_starts=starts, user_data={"source": "a", "lines": [3, 6, 9]})
    doc.ents = [Span(doc, 3, 4, "LOC")]
    (case,) = analyze_errors([*docs("Đầu"), doc], docs("Đầu Mưa. Ở Huế lạnh. Hết"))["errors"]
    assert (case["before"], case["text"], case["after"]) == ("Ở ", "Huế", " lạnh .")
    assert (case["location"], case["doc"], case["gold"][0]["start"]) == ("a:6", 1, 8)


def test_patterns():
    gold = docs("ông [Hòa|PER] ở [Huế|LOC]", "Ông [Hoà|PER] và [Sở Y tế|ORG]", "mưa [Vinh|LOC]")
    predicted = docs(
        "[ông Hòa|PER] ở Huế", "[Ông Hoà|PER] và [Sở|LOC] Y tế", "[mưa|PER] [Vinh|LOC]"
    )
    report = analyze_errors(gold, predicted)
    assert {row: found(counts) for row, counts in report["confusion"].items()} == {
        "LOC": {"LOC": 1, "(none)": 1},
        "ORG": {"LOC": 1},
        "PER": {"PER": 2},
        "(none)": {"PER": 1},
    }
    assert report["words_added"] == [
        {"word": "ông", "place": "start", "count": 2, "labels": {"PER": 2}}
    ]
    assert [(w["word"], w["place"]) for w in report["words_dropped"]] == [
        ("Y", "end"),
        ("tế", "end"),
    ]
    assert [case["count"] for case in report["most_frequent"]] == [2, 1, 1, 1]


def test_slices():
    train = words(["Hà Nội", "mưa", "Sao Mai", "Thuý"], "B-LOC O B-ORG B-PER")
    text = "“[Thúy|PER] ở [Hà Nội|LOC], [TP. HCM|LOC]. Gặp [Sao Mai|PER], [H'Lanh|PER], [mưa|PER]"
    predicted = text.replace("[TP. HCM|LOC]", "TP. HCM").replace("[mưa|PER]", "mưa")
    tamil = "[சேலத்தில்|LOC] [சென்னை|LOC]"
    slices = analyze_errors(docs(text, tamil), docs(predicted, tamil), train=train)["slices"]
    assert {name: (s["gold"]["count"], s["gold"]["errors"]) for name, s in slices.items()} == {
        "unseen in training": (5, 2),
        "with a word unseen in training": (4, 1),
        "seen only under another label": (1, 0),
        "first in the sentence": (2, 0),
        "all capitals or abbreviation": (1, 1),
        "all lower case": (1, 1),
        "with an apostrophe": (1, 0),
        "with a Tamil case suffix": (1, 0),
        "length 1": (5, 1),
        "length 2": (3, 1),
    }
    assert slices["all lower case"]["gold"]["error_rate_of_rest"] == 1 / 7


def test_confidence():
    gold = docs("[An|PER] , Bình , Chi , [Dũng|PER]")
    report = analyze_errors(
        gold, docs("[An|PER|1] , [Bình|PER|0.2] , [Chi|PER|0.99] , [Dũng|PER|7]")
    )
    assert [case["text"] for case in report["most_confident"]] == ["Chi", "Bình"]
    assert [list(row.values()) for row in report["calibration"]] == [
        [0, 0.5, 1, 0.2, 0],
        [0.99, 1, 2, 0.995, 0.5],
    ]


def test_comparison_counts_what_was_fixed_and_made():
    report = compare_systems(
        docs("[An|PER] , [Huế|LOC] , [Vinh|LOC] , mưa , gió to"),
        docs("An , [Huế|LOC] , Vinh , [mưa|PER] , [gió to|PER]"),
        docs("[An|PER] , [Huế|PER] , [Vinh|ORG] , mưa , [gió|LOC] to"),
    )
    assert {name: found(row) for name, row in report["changes"].items() if found(row)} == {
        "NO_EXTRACTION": {"first": 2, "fixed": 1, "retyped": -1},
        "NO_ANNOTATION": {"first": 2, "fixed": 1, "second": 1},
        "WRONG_TAG": {"new": 1, "retyped": 1, "second": 2},
    }
    kinds = [case["types"][0] for case in report["differences"]]
    assert kinds == ["FIXED", "NEW", "CHANGED", "FIXED", "CHANGED"]


def test_the_bootstrap_is_paired_seeded_and_equals_plain_resampling():
    random = np.random.default_rng(1)
    hits = random.random((2, 80)) < [[0.6], [0.8]]
    gold = docs(*["[An|PER]"] * 80)
    first, second = (docs(*("[An|PER]" if hit else "An" for hit in row)) for row in hits)
    correct = hits[:, random.integers(80, size=(20_000, 80))].sum(axis=2)
    f1 = 2 * correct / (80 + correct)
    interval = compare_systems(gold, first, second)["bootstrap"]
    expected = np.quantile(f1[1] - f1[0], [0.025, 0.975])
    assert [interval["low"], interval["high"]] == pytest.approx(expected, abs=0.006)
    assert compare_systems(gold, first, second)["bootstrap"] == interval
    same = compare_systems(gold, first, first)["bootstrap"]
    assert (same["low"], same["high"], same["unit"]) == (0, 0, "document")
