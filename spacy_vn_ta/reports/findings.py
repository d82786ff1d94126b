"""An error report's main points, in sentences."""

from collections.abc import Iterator

from .error_tables import Report, confused_pairs
from .sheet import percent, type_name

# Fewer errors than this make no pattern.
_MIN_ERRORS = 3


def findings(report: Report) -> Iterator[str]:
    fixed = report["f1_if_fixed"]
    costliest = max(fixed, key=fixed.get)
    if fixed[costliest] > report["f1"]:
        yield (
            f"“{type_name(costliest)}” costs most: fixing it alone would take F1 "
            f"from {percent(report['f1'])} to {percent(fixed[costliest])}."
        )
    yield from _weakest_slice(report)
    for gold, given, count in confused_pairs(report, 1).rows:
        if count >= _MIN_ERRORS:
            yield f"The commonest confusion is {gold} taken for {given}, {count:,} times."
    for change, wrongly in (("added", "added to"), ("dropped", "dropped from")):
        for word in report[f"words_{change}"][:1]:
            if word["count"] >= _MIN_ERRORS:
                yield (
                    f"“{word['word']}” is wrongly {wrongly} the {word['place']} of a name "
                    f"{word['count']:,} times."
                )


def _weakest_slice(report: Report) -> Iterator[str]:
    """The slice with the most errors beyond what the other names' rate would give it."""
    rates = {name: sides["gold"] for name, sides in report["slices"].items()}
    excess = {
        name: rate["errors"] - rate["count"] * rate["error_rate_of_rest"]
        for name, rate in rates.items()
        if rate["error_rate_of_rest"] is not None
    }
    name = max(excess, key=excess.__getitem__, default=None)
    if name is not None and excess[name] >= _MIN_ERRORS:
        rate = rates[name]
        yield (
            f"The weakest kind of name is “{name}”: {rate['error_rate']:.0%} of {rate['count']:,} "
            f"are missed, against {rate['error_rate_of_rest']:.0%} of the others."
        )
