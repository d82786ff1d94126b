"""VLSP 2016: articles of `<s>` sentences, with word, POS, chunk, entity and nested entity."""

import re
from collections.abc import Iterator

from ..files import InputError
from ..text.tags import OUTSIDE, is_tag
from .columns import DOCUMENT_MARK, Row, rows_to_records, split_cells
from .records import Ledger, Lines, Place, Record, quote

_ENTITY, _NESTED, _WIDTH = 3, 4, 5
_heading = re.compile(r"<(?:title|editor)s?>")


def read_vlsp2016(file: str, lines: Lines, lang: str, ledger: Ledger) -> list[Record]:
    articles = _articles(file, lines, ledger)
    return rows_to_records(
        file, articles, word_column=0, tag_columns=(_ENTITY, _NESTED), lang=lang, ledger=ledger
    )


def _articles(file: str, lines: Lines, ledger: Ledger) -> Iterator[list[list[Row]]]:
    article: list[list[Row]] = []
    sentence: list[Row] = []
    in_sentence = False
    open_heading = None
    for number, raw in lines:
        line, place = raw.strip().lstrip("\ufeff"), Place(file, number)
        if open_heading or _heading.match(line):
            if open_heading and line.startswith((DOCUMENT_MARK, "<s>")):
                raise InputError(file, "this heading is never closed", open_heading)
            if open_heading:
                ledger.add("noted", place, "a heading runs over more than one line")
            open_heading = None if "</" in line else open_heading or number
            starts_article = True
        else:
            starts_article = line.startswith(DOCUMENT_MARK)
        if starts_article:
            yield article
            article, sentence, in_sentence = [], [], False
            continue

        if line.startswith(("<s>", "</s>")):
            sentence, in_sentence = [], line.startswith("<s>")
            raw = line.partition(">")[2]
            if not raw:
                continue
            is_word = len(split_cells(raw)) >= _NESTED and not raw.startswith("\t")
            fate = "read as a word" if is_word else "passed over"
            ledger.add("noted", place, f"text after a sentence mark, {fate}", quote(raw.strip()))
            if not is_word:
                continue
        if line:
            if not sentence:
                article.append(sentence)
            sentence.append(_row(raw, place, ledger))
        elif in_sentence:
            ledger.add("noted", place, "a blank line inside a sentence, passed over")
        else:
            # Copies of the corpus without <s> marks end their sentences this way.
            sentence = []
    yield article


def _row(line: str, place: Place, ledger: Ledger) -> Row:
    cells = split_cells(line)
    if len(cells) == _NESTED:
        cells.append(OUTSIDE)
    if len(cells) != _WIDTH or not cells[0].strip():
        raise InputError(
            place.file,
            "expected the vlsp2016 format's word, POS, chunk, entity and nested entity, "
            f"found {quote(line)}",
            place.line,
        )
    if not is_tag(cells[_NESTED]):
        ledger.add("noted", place, "a bad nested tag, read as O", quote(cells[_NESTED]))
        cells[_NESTED] = OUTSIDE
    if " " in cells[0]:
        ledger.add("noted", place, "a word holds a space, read as one word", quote(cells[0]))
    if "Ð" in cells[0]:
        ledger.add("noted", place, "Ð (U+00D0) for Đ, kept; models read it as Đ", quote(cells[0]))
    return Row(place.line, cells)
