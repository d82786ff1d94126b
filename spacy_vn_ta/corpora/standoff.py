"""Entities and sentences that a file gives as offsets into a text."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable
from functools import lru_cache

from .records import Entity, Ledger, Record, Sentence, quote

_astral = re.compile("[\U00010000-\U0010ffff]")
_whole_number = re.compile(r"(-?[0-9]{1,18})(?:\.0+)?")
_visible = re.compile(r"\S")


def parse_offset(value: object) -> int | None:
    """A whole number, also as "7" or as 7.0, which data frames make of it."""
    match = _whole_number.fullmatch(str(value))
    return int(match[1]) if match else None


def add_entity(record: Record, entity: Entity, string: str | None, ledger: Ledger) -> None:
    """Add an entity, moved to where its string really is and without whitespace at its edges.

    string: what the file says that the offsets cover, if it says.
    """
    text, start, end = record.text, entity.start, entity.end
    label = " ".join(entity.label.split())
    in_range = 0 <= start <= end <= len(text)
    repair = None
    if string and not (in_range and text[start:end] == string):
        found = find_string(text, string.strip(), start)
        if found is None:
            ledger.turn_away(entity.place, "the string is not in the text", quote(string, label))
            return
        (start, end), in_range = found, True
        repair = "the offsets miss their string, moved to the nearest occurrence"
    covered = text[start:end] if in_range else ""
    if not covered.strip():
        detail = f"{start}-{end} in {len(text):,} characters"
        ledger.turn_away(entity.place, "the offsets cover no word of the text", detail)
        return
    if not label:
        ledger.turn_away(entity.place, "no label", quote(covered))
        return
    if covered != covered.strip():
        start, end = end - len(covered.lstrip()), start + len(covered.rstrip())
        repair = repair or "whitespace at an edge, left out"
    ledger.read += 1
    record.entities.append(entity._replace(start=start, end=end, label=label))
    if any(unicodedata.category(char)[0] == "M" for char in text[start] + text[end : end + 1]):
        cause = "an edge falls between a letter and its mark; was the text normalised afterwards?"
        ledger.add("noted", entity.place, cause, quote(text[start:end], label))
    if repair:
        move = f"from {entity.start}-{entity.end} to {start}-{end}"
        ledger.add("repaired", entity.place, repair, f"{quote(text[start:end], label)} {move}")


def add_sentences(record: Record, starts: Iterable[tuple[int, int]]) -> None:
    """Start a sentence at the first word from each (offset, line), and at the first of all."""
    lines: dict[int, int] = {}
    for offset, line in [(0, record.place.line), *starts]:
        if word := _visible.search(record.text, offset):
            lines[word.start()] = line
    record.sentences = [Sentence(*item) for item in sorted(lines.items())]


def find_string(text: str, string: str, offset: int) -> tuple[int, int] | None:
    """The range of a string, composed or decomposed, that a wrong offset most likely means."""
    forms = dict.fromkeys([string, *(unicodedata.normalize(f, string) for f in ("NFC", "NFD"))])
    offset = min(max(offset, 0), 2 * len(text))
    # After enough emoji, an offset in UTF-16 units is nearer to a later occurrence.
    for start in (offset, from_utf16(text, offset)):
        for form in forms:
            if text.startswith(form, start):
                return start, start + len(form)
    ranges = [
        (start, start + len(form))
        for form in forms
        for start in (text.rfind(form, 0, offset + len(form)), text.find(form, offset))
        if start >= 0
    ]
    return min(ranges, key=lambda found: abs(found[0] - offset), default=None)


def from_utf16(text: str, offset: int) -> int:
    """An offset as Java and JavaScript count, where an emoji is two, in characters."""
    return offset - bisect_left(_surrogate_pairs(text), offset)


@lru_cache(maxsize=1)
def _surrogate_pairs(text: str) -> list[int]:
    return [match.start() + count for count, match in enumerate(_astral.finditer(text))]
