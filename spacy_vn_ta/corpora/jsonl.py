"""JSON Lines with character offsets, as Prodigy, Doccano and our `tag` command write them."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..files import InputError
from .records import Entity, Ledger, Lines, Place, Record, quote
from .standoff import add_entity, add_sentences, from_utf16, parse_offset
from .tokens import token_ranges, tokenize

_ENTITY_KEYS = ("spans", "ents", "entities", "label", "labels", "annotations")
_surrogate = re.compile("[\ud800-\udfff]")


def read_jsonl(file: str, lines: Lines, ledger: Ledger) -> list[Record]:
    records, annotated = [], False
    for number, line in lines:
        if not line.strip():
            continue
        place = Place(file, number)
        task = _parse(line, place)
        lists = [task[key] for key in _ENTITY_KEYS if isinstance(task.get(key), list)]
        annotated |= bool(lists) or "answer" in task
        record = Record(place, task["text"])
        spans = [_span(item, place) for items in lists for item in items]
        if task.get("answer") in ("reject", "ignore"):
            ledger.add("noted", place, "a text that the annotator did not accept, passed over")
            for entity, _, _ in spans:
                ledger.turn_away(place, "not accepted by the annotator", record.quote(entity))
            continue
        _add_entities(record, spans, ledger)
        _add_boundaries(record, task, ledger)
        records.append(record)
    if records and not annotated:
        cause = f"no line has a list of entities under any of {', '.join(_ENTITY_KEYS)}"
        raise InputError(file, cause, records[0].place.line)
    return records


def write_jsonl(records: Iterable[Record], path: Path) -> None:
    """Prodigy's layout, with `sents` as spaCy's `Doc.to_json` has them."""
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for record in records:
            file.write(json.dumps(_task(record), ensure_ascii=False) + "\n")


def _parse(line: str, place: Place) -> dict[str, Any]:
    try:
        task = json.loads(line.lstrip("\ufeff"))
    except (ValueError, RecursionError) as error:
        # Python gives up on deep nesting and on huge numbers without saying where.
        where = f"at column {error.colno}" if isinstance(error, json.JSONDecodeError) else "here"
        cause = f"expected the jsonl format's one object per line, but the JSON is invalid {where}"
        raise InputError(place.file, cause, place.line) from error
    # Some versions of Doccano call the text "data".
    text = task.get("text", task.get("data")) if isinstance(task, dict) else None
    if not isinstance(text, str):
        raise InputError(place.file, 'expected a JSON object with a "text" string', place.line)
    if _surrogate.search(text):
        raise InputError(place.file, "the text holds half of a UTF-16 pair", place.line)
    return {**task, "text": text}


def _span(item: Any, place: Place) -> tuple[Entity, str | None, bool]:
    """An entity, its string if the file gives it, and whether the annotator accepted it."""
    fields = item if isinstance(item, dict) else {}
    if isinstance(item, list) and len(item) in (3, 4):
        fields = dict(zip(("start", "end", "label"), item, strict=False))
    offsets, label = _offsets(fields), fields.get("label")
    if offsets is None or not isinstance(label, str) or _surrogate.search(label):
        cause = f"expected an entity's start, end and label, found {quote(json.dumps(item))}"
        raise InputError(place.file, cause, place.line)
    score, string = fields.get("score"), fields.get("text")
    score = float(score) if isinstance(score, int | float) and abs(score) < 1e300 else None
    accepted = fields.get("answer") not in ("reject", "ignore")
    return (
        Entity(*offsets, label, place, score),
        string if isinstance(string, str) else None,
        accepted,
    )


def _offsets(item: Any) -> tuple[int, int] | None:
    if not isinstance(item, dict):
        return None
    start, end = (
        parse_offset(item.get(key, item.get(f"{key}_offset"))) for key in ("start", "end")
    )
    return None if start is None or end is None else (start, end)


def _add_entities(
    record: Record, spans: list[tuple[Entity, str | None, bool]], ledger: Ledger
) -> None:
    text = record.text
    in_utf16 = _counted_in_utf16(text, [entity for entity, string, _ in spans if not string])
    for entity, string, accepted in spans:
        if not accepted:
            ledger.turn_away(entity.place, "not accepted by the annotator", record.quote(entity))
            continue
        start, end = from_utf16(text, entity.start), from_utf16(text, entity.end)
        if in_utf16 and not string and (start, end) != entity[:2]:
            entity = entity._replace(start=start, end=end)
            ledger.add("repaired", entity.place, "offsets in UTF-16 units", record.quote(entity))
        add_entity(record, entity, string, ledger)


def _counted_in_utf16(text: str, entities: list[Entity]) -> bool:
    """With no strings to check, the evidence is that only this reading fits the tokens."""
    given = [(entity.start, entity.end) for entity in entities]
    converted = [(from_utf16(text, start), from_utf16(text, end)) for start, end in given]
    if converted == given:
        return False
    starts, ends = ({token[side] for token in tokenize(text)} for side in (0, 1))
    fits = [all(a in starts and b in ends for a, b in ranges) for ranges in (given, converted)]
    return fits == [False, True]


def _add_boundaries(record: Record, task: dict[str, Any], ledger: Ledger) -> None:
    if task.get("tokens"):
        record.tokens = _partition(record.text, task["tokens"])
        if record.tokens is None:
            ledger.add("noted", record.place, "tokens that do not fit the text, replaced by ours")
    if task.get("sents"):
        sentences = _partition(record.text, task["sents"])
        if sentences is None:
            ledger.add("noted", record.place, "sentences that do not fit the text, passed over")
        else:
            add_sentences(record, ((start, record.place.line) for start, _ in sentences))


def _partition(text: str, items: Any) -> list[tuple[int, int]] | None:
    """The items' ranges other than whitespace, if they are in order and cover all the words."""
    ranges, position = [], 0
    for offsets in map(_offsets, items if isinstance(items, list) else ()):
        if offsets is None or not position <= offsets[0] <= offsets[1] <= len(text):
            return None
        start, end = offsets
        if text[position:start].strip():
            return None
        piece, position = text[start:end], end
        if piece.strip():
            ranges.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return None if text[position:].strip() else ranges


def _task(record: Record) -> dict[str, Any]:
    text = record.text
    spans: list[dict[str, Any]] = [
        {"start": e.start, "end": e.end, "label": e.label, "text": text[e.start : e.end]}
        | ({} if e.score is None else {"score": e.score})
        for e in sorted(record.entities, key=lambda e: (e.start, -e.end))
    ]
    task: dict[str, Any] = {"text": text, "spans": spans}
    if record.tokens is not None:
        tokens = token_ranges(record)
        task["tokens"] = [
            {"text": text[a:b], "start": a, "end": b, "id": index, "ws": text[b : b + 1].isspace()}
            for index, (a, b) in enumerate(tokens)
        ]
        first, last = ({token[side]: i for i, token in enumerate(tokens)} for side in (0, 1))
        for span in spans:
            span.update(token_start=first[span["start"]], token_end=last[span["end"]])
    if record.sentences:
        starts = [sentence.start for sentence in record.sentences]
        task["sents"] = [
            {"start": start, "end": start + len(text[start:end].rstrip())}
            for start, end in zip(starts, [*starts[1:], len(text)], strict=True)
        ]
    return task
