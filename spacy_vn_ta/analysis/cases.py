"""Errors as a reader meets them: overlapping entities of all sides together, in context."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..text.keys import lookup_key
from .classify import CORRECT, ERROR_TYPES, Verdict
from .joined import JoinedDocs
from .outcome import Outcome

Case = dict[str, Any]
Group = dict[str, list[Verdict]]

SPLIT, MERGE = "SPLIT", "MERGE"


def error_cases(outcome: Outcome) -> list[Case]:
    """Every place where gold and prediction disagree, in the order of the text."""
    sides = {"gold": outcome.gold, "predicted": outcome.predicted}
    cases = []
    for group in overlapping_groups(sides):
        found = {verdict.type for verdicts in group.values() for verdict in verdicts}
        if found == {CORRECT}:
            continue
        types = [name for name in ERROR_TYPES if name in found]
        types += [SPLIT] * count_shared(group["gold"]) + [MERGE] * count_shared(group["predicted"])
        case = describe(outcome.reference, group, list(dict.fromkeys(types)))
        scores = [outcome.scores.get(verdict.entity) for verdict in group["predicted"]]
        cases.append(case | {"score": max((s for s in scores if s is not None), default=None)})
    return cases


def count_shared(verdicts: Sequence[Verdict]) -> int:
    """Entities that overlap several: splits on the gold side, merges on the predicted side."""
    return sum(len(verdict.overlaps) > 1 for verdict in verdicts)


def overlapping_groups(sides: Mapping[str, Sequence[Verdict]]) -> Iterator[Group]:
    """Runs of entities that are linked by overlap, each sorted into its side."""
    members = sorted((verdict, side) for side, verdicts in sides.items() for verdict in verdicts)
    group: Group = {}
    reach = 0
    for verdict, side in members:
        if not group or verdict.entity.start >= reach:
            if group:
                yield group
            group = {name: [] for name in sides}
        group[side].append(verdict)
        reach = max(reach, verdict.entity.end)
    if group:
        yield group


def describe(reference: JoinedDocs, group: Group, types: list[str]) -> Case:
    """A group as plain data. Offsets count characters of the gold Doc numbered `doc`, from 0."""
    entities = [verdict.entity for verdicts in group.values() for verdict in verdicts]
    start, end = min(e.start for e in entities), max(e.end for e in entities)
    doc = reference.doc_index(start)
    shift = reference.doc_starts[doc]
    before, after = reference.context(start, end)
    return {
        "types": types,
        "location": reference.location(start),
        "doc": doc,
        "start": start - shift,
        "before": before,
        "text": reference.text[start:end],
        "after": after,
    } | {
        side: [
            {"start": left - shift, "end": right - shift, "label": label, "type": error_type}
            for (left, right, label), error_type, _ in verdicts
        ]
        for side, verdicts in group.items()
    }


def pieces(case: Case, side: str) -> Iterator[tuple[str, str]]:
    """A case's text as one side reads it: (text, label), the label empty outside entities."""
    text, done = case["text"], 0
    for entity in case[side]:
        start, end = entity["start"] - case["start"], entity["end"] - case["start"]
        if start > done:
            yield text[done:start], ""
        yield text[start:end], entity["label"]
        done = end
    if done < len(text):
        yield text[done:], ""


def bracketed(case: Case, side: str) -> str:
    """One side's reading of a case, as in `Ca sĩ [Nguyễn Văn A|PER]`."""
    return "".join(f"[{text}|{label}]" if label else text for text, label in pieces(case, side))


def group_alike(cases: Sequence[Case], sides: Sequence[str]) -> list[list[int]]:
    """The indices of cases that read the same, spelling and capitals aside; largest set first."""
    alike: dict[tuple[str, ...], list[int]] = {}
    for index, case in enumerate(cases):
        # The prefix keeps all links from sharing one key.
        key = tuple(lookup_key(f"#{bracketed(case, side)}") for side in sides)
        alike.setdefault(key, []).append(index)
    return sorted(alike.values(), key=len, reverse=True)


def most_frequent(cases: Sequence[Case], sides: Sequence[str], limit: int) -> list[Case]:
    """The first of each set of like cases, with their `count`."""
    return [cases[like[0]] | {"count": len(like)} for like in group_alike(cases, sides)[:limit]]
