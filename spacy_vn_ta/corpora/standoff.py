"""Entities that a file gives as offsets into a text."""

import re
import unicodedata
from bisect import bisect_left
from itertools import accumulate

from .records import Entity, Ledger, Record, quote


def add_entity(record: Record, entity: Entity, string: str | None, ledger: Ledger) -> None:
    """Add an entity, moved to where its string really is and without whitespace at its edges.

    string: what the file says that the offsets cover, if it says.
    """
    ledger.read += 1
    text, start, end = record.text, entity.start, entity.end
    repair = None
    if string and (start < 0 or end > len(text) or text[start:end] != string):
        found = find_string(text, string.strip(), start)
        if found is None:
            cause = f"{quote(string, entity.label)} is not in the text"
            return ledger.add("rejected", entity.place, cause)
        start, end = found
        repair = f"moved from {entity.start}-{entity.end} to {start}-{end}"
    covered = text[start:end]
    if start < 0 or end > len(text) or end < start or not covered.strip():
        cause = f"{start}-{end} covers no word of a text of {len(text):,} characters"
        return ledger.add("rejected", entity.place, cause)
    if covered != covered.strip():
        start += len(covered) - len(covered.lstrip())
        end = start + len(covered.strip())
        repair = repair or "had whitespace at an edge"
    entity = entity._replace(start=start, end=end)
    record.entities.append(entity)
    if repair:
        ledger.add("repaired", entity.place, f"{record.quote(entity)} {repair}")
    return None


def find_string(text: str, string: str, offset: int) -> tuple[int, int] | None:
    """The range of a string, composed or decomposed, that a wrong offset most likely means."""
    forms = dict.fromkeys([string, *(unicodedata.normalize(f, string) for f in ("NFC", "NFD"))])
    # After enough emoji, an offset in UTF-16 units is nearer to a later occurrence.
    units = accumulate((1 + (char > "\uffff") for char in text[: max(offset, 0)]), initial=0)
    converted = bisect_left(list(units), offset)
    for start in (offset, converted):
        for form in forms:
            if start >= 0 and text.startswith(form, start):
                return start, start + len(form)
    matches = re.finditer("|".join(map(re.escape, forms)), text)
    return min((m.span() for m in matches), key=lambda span: abs(span[0] - offset), default=None)
