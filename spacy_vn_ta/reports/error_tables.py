"""The tables of an error report. The first five are Tables 3 to 7 of the Vietnamese paper."""

from collections.abc import Sequence
from typing import Any

from ..analysis.cases import Case, bracketed
from ..analysis.classify import CORRECT, ERROR_TYPES, SIDE_TYPES
from ..analysis.patterns import NO_ENTITY
from .sheet import Sheet, percent, points, scaled, type_name

Report = dict[str, Any]

_CONTEXT_WORDS = 3


def scores(report: Report) -> Sheet:
    parts = [*report["labels"].items(), ("All", report)]
    rows = [
        [
            label,
            sum(part["gold"].values()),
            *(percent(part[k]) for k in ("precision", "recall", "f1")),
        ]
        for label, part in parts
    ]
    columns = ["Label", "Gold", "Precision", "Recall", "F1"]
    note = "Strict: range and label must both be right. Bars show F1."
    return Sheet("Scores (%)", columns, rows, note, bars=[part["f1"] for _, part in parts])


def side_summary(report: Report, side: str) -> Sheet:
    counts = {type_name(name): report[side][name] for name in SIDE_TYPES[side]}
    total = counts["All errors"] = sum(counts.values())
    rows = [[name, n, percent(n / total if total else None)] for name, n in counts.items()]
    return Sheet(f"Errors on {side} data", ["Error type", "Number", "Rate (%)"], rows)


def side_details(report: Report, side: str) -> Sheet:
    rows = []
    for label, part in [*report["labels"].items(), ("All", report)]:
        correct, errors = part[side][CORRECT], [part[side][name] for name in SIDE_TYPES[side]]
        rows.append([label, correct, sum(errors), correct + sum(errors), *errors])
    columns = ["Label", "Correct", "Error", "Total", *map(type_name, SIDE_TYPES[side])]
    return Sheet(f"Errors on {side} data, by label", columns, rows)


def gains(report: Report) -> Sheet:
    fixed = report["f1_if_fixed"]
    names = sorted(ERROR_TYPES, key=fixed.get, reverse=True)
    gain = [fixed[name] - report["f1"] for name in names]
    rows = [
        [
            type_name(name),
            *(report[side].get(name, "-") for side in SIDE_TYPES),
            percent(fixed[name]),
            points(by),
        ]
        for name, by in zip(names, gain, strict=True)
    ]
    columns = ["Error type", "Gold", "Predicted", "F1 if fixed", "Gain"]
    note = "Errors on each side, and the F1 that fixing one type alone would bring."
    return Sheet("What each error type costs", columns, rows, note, bars=scaled(gain))


def confusion(report: Report) -> Sheet:
    matrix = report["confusion"]
    rows = [[label, *counts.values()] for label, counts in matrix.items()]
    note = "Each gold entity counts once, under the label it was given, whatever the range."
    return Sheet(
        "Label confusion", ["Gold ↓ predicted →", *matrix], rows, note, wide=len(matrix) > 6
    )


def confused_pairs(report: Report, limit: int) -> Sheet:
    """The matrix's largest entries between two labels, for where the whole does not fit."""
    rows = [
        [gold, given, count]
        for gold, counts in report["confusion"].items()
        for given, count in counts.items()
        if count and gold != given and NO_ENTITY not in (gold, given)
    ]
    rows.sort(key=lambda row: -row[-1])
    return Sheet("Label confusion", ["Gold", "Predicted", "Times"], rows[:limit], text_columns=2)


def slices(report: Report) -> Sheet:
    rows = [
        [
            name.capitalize().replace("tamil", "Tamil"),
            sides["gold"]["count"],
            percent(sides["gold"]["error_rate"]),
            percent(sides["gold"]["error_rate_of_rest"]),
            sides["predicted"]["count"],
            percent(sides["predicted"]["error_rate"]),
        ]
        for name, sides in report["slices"].items()
    ]
    columns = ["Names", "Gold", "Missed (%)", "Others missed (%)", "Predicted", "Wrong (%)"]
    note = "A gold name is missed unless it is found exactly. Bars show the share missed."
    bars = [sides["gold"]["error_rate"] or 0 for sides in report["slices"].values()]
    return Sheet("Error rates by kind of name", columns, rows, note, bars=bars, wide=True)


def robustness(report: Report) -> Sheet:
    variants = report.get("robustness", {})
    rows = [[name.capitalize(), *map(percent, part.values())] for name, part in variants.items()]
    note = "The pipeline on the same text, typed otherwise. Bars show F1."
    bars = [part["f1"] for part in variants.values()]
    return Sheet("Robustness (%)", ["Text", "Precision", "Recall", "F1"], rows, note, bars=bars)


def calibration(report: Report) -> Sheet:
    bins = report["calibration"]
    rows = [
        [
            f"{b['from']:g} to {b['to']:g}",
            b["count"],
            percent(b["mean_score"]),
            percent(b["share_correct"]),
        ]
        for b in bins
    ]
    columns = ["Score", "Predicted", "Mean score (%)", "Correct (%)"]
    note = "Scores can be read as probabilities where the last two columns agree."
    return Sheet("Calibration", columns, rows, note, bars=[b["share_correct"] for b in bins])


def range_words(report: Report, change: str, limit: int) -> Sheet:
    rows = [
        [word["word"], word["place"], ", ".join(word["labels"]), word["count"]]
        for word in report[f"words_{change}"][:limit]
    ]
    title = f"Words wrongly {change} {'to' if change == 'added' else 'from'} a range"
    return Sheet(title, ["Word", "Place", "Labels", "Times"], rows, text_columns=3)


def frequent(title: str, cases: Sequence[Case], sides: Sequence[str]) -> Sheet:
    rows = [[*_readings(case, sides), case["count"]] for case in cases]
    return Sheet(title, [*_reading_columns(sides), "Times"], rows, text_columns=len(sides) + 1)


def confident(report: Report, limit: int) -> Sheet:
    sides = list(SIDE_TYPES)
    cases = report["most_confident"][:limit]
    rows = [[*_readings(case, sides), f"{case['score']:.4f}"] for case in cases]
    title = "Most confident errors: check the gold here"
    return Sheet(title, [*_reading_columns(sides), "Score"], rows, text_columns=len(sides) + 1)


def _reading_columns(sides: Sequence[str]) -> list[str]:
    return ["Gold, in context", *(side.capitalize() for side in sides[1:]), "Where"]


def _readings(case: Case, sides: Sequence[str]) -> list[str]:
    gold, *others = (bracketed(case, side) for side in sides)
    before = " ".join(case["before"].split(" ")[-_CONTEXT_WORDS - 1 :])
    after = " ".join(case["after"].split(" ")[: _CONTEXT_WORDS + 1])
    return [before + gold + after, *others, case["location"]]
