"""VLSP 2018: a raw article per file, with entities in nested `<ENAMEX TYPE="...">` tags."""

import re

from ..files import InputError
from .records import Entity, Ledger, Lines, Place, Record, quote
from .standoff import add_entity

MAX_NESTING = 20

MARKUP = re.compile(r"(?i)<\s?(/?)\s?ENAMEX\b([^<>]*)(>?)")
_type = re.compile(r"""(?i)\bTYPE\s*=\s*["'“”‘’]*([^"'“”‘’]*)""")


def read_vlsp2018(file: str, lines: Lines, ledger: Ledger) -> list[Record]:
    pieces: list[str] = []
    length = 0
    entities: list[Entity] = []
    opened: list[Entity] = []
    for number, line in lines:
        place, position = Place(file, number), 0
        for tag in MARKUP.finditer(line):
            pieces.append(line[position : tag.start()])
            length, position = length + len(pieces[-1]), tag.end()
            closes, attributes, bracket = tag.groups()
            if not bracket:
                raise InputError(file, f"a tag without its >: {quote(tag[0])}", number)
            if not closes:
                label = _type.search(attributes)
                opened.append(Entity(length, length, label[1] if label else "", place))
            elif opened:
                entities.append(opened.pop()._replace(end=length))
            else:
                ledger.turn_away(place, "a closing tag that nothing opened")
            if len(opened) > MAX_NESTING:
                raise InputError(file, f"entities nested more than {MAX_NESTING} deep", number)
        pieces.append(f"{line[position:]}\n")
        length += len(pieces[-1])
        # Else a stray closing tag could make one entity of several paragraphs.
        if not line.strip():
            _reject_unclosed(opened, ledger)
    _reject_unclosed(opened, ledger)

    record = Record(Place(file, 1), "".join(pieces).rstrip("\n"))
    for entity in entities:
        add_entity(record, entity._replace(end=min(entity.end, len(record.text))), None, ledger)
    return [record] if record.text.strip() else []


def _reject_unclosed(opened: list[Entity], ledger: Ledger) -> None:
    for entity in opened:
        ledger.turn_away(entity.place, "a tag that its paragraph never closes", quote(entity.label))
    opened.clear()
