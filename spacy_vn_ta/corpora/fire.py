"""FIRE: a file of tweets, and a file of entities given by tweet id and offset."""

import re
from collections.abc import Iterable

from ..files import InputError
from .records import Entity, Ledger, Lines, Place, Record, quote
from .standoff import add_entity, find_string, parse_offset

MAX_TEXTS_PER_ID = 10

_key = re.compile(r"[A-Za-z][A-Za-z_ -]*:\s*")
_FIELDS = "tweet id, user id, tag, string, start and length"


def read_fire(
    raw_files: Iterable[tuple[str, Lines]],
    annotation_files: Iterable[tuple[str, Lines]],
    ledger: Ledger,
) -> list[Record]:
    records = []
    by_id: dict[str, list[Record]] = {}
    for file, lines in raw_files:
        for place, tweet_id, text in _tweets(file, lines, ledger):
            namesakes = by_id.setdefault(tweet_id, [])
            if any(text == record.text for record in namesakes):
                ledger.add("noted", place, "a repeated tweet, passed over", quote(tweet_id))
                continue
            if len(namesakes) == MAX_TEXTS_PER_ID:
                cause = f"over {MAX_TEXTS_PER_ID} tweets have the id {quote(tweet_id)}"
                raise InputError(file, f"{cause}: did a spreadsheet round the ids?", place.line)
            if namesakes:
                ledger.add("noted", place, "two texts with one id, both kept", quote(tweet_id))
            records.append(Record(place, text))
            namesakes.append(records[-1])

    for file, lines in annotation_files:
        annotations = list(_annotations(file, lines, ledger))
        tweet_ids = {tweet_id for tweet_id, _, _ in annotations}
        if len(tweet_ids) > 1 and tweet_ids.isdisjoint(by_id):
            cause = "none of its tweet ids is in the raw file: are the two a pair?"
            raise InputError(file, cause, annotations[0][1].place.line)
        for tweet_id, entity, string in annotations:
            if tweet_id in by_id:
                add_entity(_owner(by_id[tweet_id], entity, string), entity, string, ledger)
            else:
                detail = f"{quote(string, entity.label)} in {quote(tweet_id)}"
                ledger.turn_away(entity.place, "an unknown tweet id", detail)
    return records


def _tweets(file: str, lines: Lines, ledger: Ledger) -> Iterable[tuple[Place, str, str]]:
    first = True
    for number, line in lines:
        if not line.strip():
            continue
        place, cells = Place(file, number), line.split("\t", 2)
        if len(cells) < 3:
            cause = "expected the fire format's tweet id, user id and tweet, with tabs between them"
            raise InputError(file, f"{cause}, found {quote(line)}", number)
        if first and re.fullmatch(r"(?i)(tweet)?[ _-]?id", cells[0].strip()):
            ledger.add("noted", place, "a header row, passed over")
        elif not cells[2].strip():
            ledger.add("noted", place, "a row without a tweet, passed over")
        else:
            yield place, _value(cells[0]), cells[2].rstrip("\t")
        first = False


def _annotations(file: str, lines: Lines, ledger: Ledger) -> Iterable[tuple[str, Entity, str]]:
    first = True
    for number, line in lines:
        if not line.strip():
            continue
        place, cells = Place(file, number), line.strip().split("\t")
        if len(cells) < 6:
            cause = f"expected {_FIELDS}, with tabs between them, found {quote(line)}"
            raise InputError(file, cause, number)
        start, length = (parse_offset(_value(cell)) for cell in cells[-2:])
        # A string such as "Re:Zero" has no key to lose unless its neighbours have theirs.
        string = "\t".join(cells[3:-2])
        string = _value(string) if _key.match(cells[-1].strip()) else string
        if start is not None and length is not None:
            yield _value(cells[0]), Entity(start, start + length, _value(cells[2]), place), string
        elif first and not re.search("[0-9]", line):
            ledger.add("noted", place, "a header row, passed over")
        else:
            cause = f"start and length must be whole numbers, not {quote(' '.join(cells[-2:]))}"
            raise InputError(file, cause, number)
        first = False


def _value(cell: str) -> str:
    cell = cell.strip().lstrip("\ufeff")
    key = _key.match(cell)
    return cell[key.end() :] if key else cell


def _owner(namesakes: list[Record], entity: Entity, string: str) -> Record:
    """Of the tweets that share an id, the one that has the string nearest to its offset."""

    def distance(record: Record) -> float:
        found = find_string(record.text, string, entity.start)
        return abs(found[0] - entity.start) if found else float("inf")

    return namesakes[0] if len(namesakes) == 1 else min(namesakes, key=distance)
