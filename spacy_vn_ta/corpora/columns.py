"""What the token-per-line formats share: rows of a word and its tags, to a record."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..files import InputError
from ..text.tags import continues_entity, is_tag, tags_to_entities
from .records import Entity, Ledger, Place, Record, Sentence, quote
from .spacing import spaces_before, spell_out

DOCUMENT_MARK = "-DOCSTART-"
MAX_SENTENCES = 1000


class Row(NamedTuple):
    line: int
    cells: list[str]


def split_cells(line: str) -> list[str]:
    """Cells end at tabs, so that a word may hold a space; in a line without tabs, at spaces."""
    line = line.rstrip(" \t")
    if "\t" in line:
        return [cell.strip(" ") for cell in line.split("\t")]
    return [cell for cell in line.split(" ") if cell]


def rows_to_records(
    file: str,
    documents: Iterable[Sequence[Sequence[Row]]],
    *,
    word_column: int,
    tag_columns: Sequence[int],
    lang: str,
    ledger: Ledger,
) -> list[Record]:
    """A record for each document, given as its sentences' rows. Columns count from 0."""
    records = []
    for document in filter(None, documents):
        parts = [document]
        # Many files have one document mark at the top, whatever follows it.
        if len(document) > MAX_SENTENCES:
            cause = f"a document of over {MAX_SENTENCES:,} sentences, read as a Doc per sentence"
            ledger.add("noted", Place(file, document[0][0].line), cause)
            parts = [[sentence] for sentence in document]
        for sentences in parts:
            records.append(_record(file, sentences, word_column, tag_columns, lang, ledger))
    return records


def _record(
    file: str,
    sentences: Sequence[Sequence[Row]],
    word_column: int,
    tag_columns: Sequence[int],
    lang: str,
    ledger: Ledger,
) -> Record:
    spell = spell_out if lang == "vi" else str
    words = [[spell(row.cells[word_column].strip()) for row in rows] for rows in sentences]
    spaces = spaces_before(words)
    pieces: list[str] = []
    tokens: list[tuple[int, int]] = []
    end = 0
    for sentence in words:
        for word, space in zip(sentence, spaces, strict=False):
            pieces.append(f" {word}" if space else word)
            tokens.append((end + space, end := end + space + len(word)))

    record = Record(Place(file, sentences[0][0].line), "".join(pieces), tokens=tokens)
    first = 0
    for rows in sentences:
        record.sentences.append(Sentence(tokens[first][0], rows[0].line))
        for column in tag_columns:
            _add_entities(record, rows, tokens[first : first + len(rows)], column, ledger)
        first += len(rows)
    return record


def _add_entities(
    record: Record,
    rows: Sequence[Row],
    tokens: Sequence[tuple[int, int]],
    column: int,
    ledger: Ledger,
) -> None:
    file = record.place.file
    tags = [row.cells[column] for row in rows]
    try:
        entities = tags_to_entities(tags)
    except ValueError as error:
        row = next(row for row in rows if not is_tag(row.cells[column]))
        cause = f"{quote(row.cells[column])} in column {column + 1} is not a tag such as O or B-PER"
        raise InputError(file, cause, row.line) from error
    ledger.read += len(entities)
    for start, end, label in entities:
        place = Place(file, rows[start].line)
        entity = Entity(tokens[start][0], tokens[end - 1][1], label, place, layer=column)
        record.entities.append(entity)
        if continues_entity(tags[start]):
            cause = "an entity starts with a tag that continues one, read as B-"
            ledger.add("repaired", place, cause, record.quote(entity))
