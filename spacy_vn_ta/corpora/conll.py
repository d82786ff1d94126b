"""CoNLL: a token per line, a blank line after each sentence."""

import re
from collections.abc import Iterator, Sequence

from ..files import InputError
from ..text.tags import OUTSIDE, is_tag
from .columns import DOCUMENT_MARK, Row, rows_to_records, split_cells
from .records import Ledger, Lines, Place, Record, quote

_comment = re.compile(r"#+ +\S|#\S*\s*=")
_header = re.compile(r"(?i)(word|token|text|form|id)s?")
# Files joined with `cat` keep their byte order marks. WikiANN has one as a word.
_stray_bom = re.compile(r"^\ufeff(?![ \t])")
_CHUNK_TAGS = {"B-NP", "I-NP"}


def read_conll(
    file: str, lines: Lines, lang: str, ledger: Ledger, column: int | None = None
) -> list[Record]:
    """A record per document if the file marks documents, else per sentence.

    column: the tags' column, from 1, or from -1 for the last. By default, the only one with tags.
    """
    documents = _documents(file, lines, ledger)
    sentences = [sentence for document in documents for sentence in document]
    if not sentences:
        return []
    if len(documents) == 1:
        documents = [[sentence] for sentence in sentences]
    rows = [row for sentence in sentences for row in sentence]
    _drop_padding(rows)
    word_column = int(len(rows[0].cells) > 2 and all(map(_is_numbered, sentences)))
    _check_shape(file, rows, word_column)
    tag_column = _tag_column(file, rows, column)
    return rows_to_records(
        file, documents, word_column=word_column, tag_columns=[tag_column], lang=lang, ledger=ledger
    )


def _documents(file: str, lines: Lines, ledger: Ledger) -> list[list[list[Row]]]:
    documents: list[list[list[Row]]] = [[]]
    sentence: list[Row] = []
    for number, line in lines:
        line = line if sentence else _stray_bom.sub("", line)
        cells = split_cells(line)
        if not line.strip():
            sentence = []
        elif cells[0] == DOCUMENT_MARK:
            documents.append([])
            sentence = []
        elif sentence:
            sentence.append(Row(number, cells))
        elif documents == [[]] and _header.fullmatch(cells[0]) and not any(map(is_tag, cells)):
            ledger.add("noted", Place(file, number), "a header row, passed over")
        elif not _is_comment(line, cells):
            sentence = [Row(number, cells)]
            documents[-1].append(sentence)
    return documents


def _is_comment(line: str, cells: Sequence[str]) -> bool:
    """`# O` is the token `#`, while `# text = O` is a comment."""
    return bool(_comment.match(line)) and ("=" in cells[1:3] or not any(map(is_tag, cells)))


def _drop_padding(rows: Sequence[Row]) -> None:
    """Columns lined up with runs of tabs have empty cells between them."""
    if len({len(row.cells) for row in rows}) > 1:
        for row in rows:
            row.cells[1:] = filter(None, row.cells[1:])


def _is_numbered(sentence: Sequence[Row]) -> bool:
    numbers = [row.cells[0] for row in sentence]
    return any(numbers == [str(n + base) for n in range(len(numbers))] for base in (0, 1))


def _check_shape(file: str, rows: Sequence[Row], word_column: int) -> None:
    widths = [len(row.cells) for row in rows]
    usual = max(dict.fromkeys(widths), key=lambda width: (width > 1, widths.count(width)))
    for row, width in zip(rows, widths, strict=True):
        if width == usual > 1 and row.cells[word_column].strip():
            continue
        if width == usual > 1:
            cause = "the word is missing"
        elif usual == 1:
            cause = "expected the conll format's word and tag, with tabs or spaces between them"
        else:
            cause = f"{width} column{'s' * (width > 1)} where other rows have {usual}"
        raise InputError(file, f"{cause}: {quote(' '.join(row.cells))}", row.line)


def _tag_column(file: str, rows: Sequence[Row], column: int | None) -> int:
    width = len(rows[0].cells)
    if column is not None:
        index = column - 1 if column > 0 else width + column
        if not 0 < index < width:
            raise InputError(file, f"no tags in column {column}: choose from 2 to {width}")
        return index
    candidates = list(_columns_of_tags(rows))
    if len(candidates) > 1:
        numbers = " and ".join(str(index + 1) for index in candidates)
        raise InputError(file, f"columns {numbers} hold tags: choose one with --column")
    return candidates[0] if candidates else width - 1


def _columns_of_tags(rows: Sequence[Row]) -> Iterator[int]:
    for index in range(1, len(rows[0].cells)):
        values = {row.cells[index] for row in rows}
        if any(value != OUTSIDE and is_tag(value) for value in values) and not values & _CHUNK_TAGS:
            yield index
