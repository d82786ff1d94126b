"""Reading vectors from text files and from folders."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file
from spacy.vocab import Vocab

from ..files import InputError, read_lines
from .table import VectorTable

TEXT_FILE = "vectors.vec"
SUBWORDS_FILE = "subwords.safetensors"

_LINES_AT_ONCE = 4096
_LARGEST_VALUE = float(np.finfo(np.float16).max)
_FLORET = "floret vectors are not supported; use the .vec file that floret also writes"
_header = re.compile(r"\s*([0-9]+)\s+([0-9]+)\s*")
_floret_header = re.compile(r"([0-9]+ ){6}< >\s*")
_number = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")


def read_vectors(path: Path) -> VectorTable:
    """The vectors in a word2vec, fastText or GloVe text file, plain or compressed,
    in a folder from the `vectors` command, or in any spaCy pipeline's folder.
    """
    if path.is_dir():
        return _read_folder(path)
    if ".bin" in path.suffixes:
        raise InputError(path, "binary vectors are not supported; use the text file (.vec)")
    return _read_text(path)


def table_from_vocab(vocab: Vocab) -> VectorTable:
    """A pipeline's static vectors, under our lookup keys. ValueError if there are none."""
    vectors = vocab.vectors
    if vectors.mode == "floret":
        raise ValueError(_FLORET)
    by_row = sorted((row, key) for key, row in vectors.key2row.items() if key in vocab.strings)
    if not by_row:
        raise ValueError("this pipeline has no static word vectors")
    data = vectors.data if isinstance(vectors.data, np.ndarray) else vectors.data.get()
    rows = data.astype(np.float16)[[row for row, _ in by_row]]
    return VectorTable.from_words([vocab.strings[key] for _, key in by_row], rows)


def _read_folder(path: Path) -> VectorTable:
    if not (path / "vocab").is_dir():
        raise InputError(path, "expected a folder from `spacy-vn-ta vectors` or a spaCy pipeline")
    try:
        table = table_from_vocab(Vocab().from_disk(path / "vocab", exclude=["lookups"]))
        subwords = load_file(path / SUBWORDS_FILE) if (path / SUBWORDS_FILE).exists() else {}
    except (ValueError, OSError, EOFError, SafetensorError) as error:
        raise InputError(path, f"cannot read the vectors: {error}") from error
    return replace(table, **subwords)


def _read_text(path: Path) -> VectorTable:
    lines: Iterator[tuple[int, str]] = (item for item in read_lines(path) if item[1].strip())
    first = next(lines, None)
    if first is None:
        raise InputError(path, "the file is empty")
    if _floret_header.fullmatch(first[1]):
        raise InputError(path, _FLORET)
    if header := _header.fullmatch(first[1]):
        promised, width = int(header[1]), int(header[2])
    else:
        fields = first[1].split()[1:]
        promised, width = None, sum(bool(_number.fullmatch(field)) for field in fields)
        lines = chain([first], lines)
    if not width:
        raise InputError(path, "expected a word and its numbers, separated by spaces", first[0])

    words: list[str] = []
    values = bytearray()  # Grows in place, where joining arrays would need twice the memory.
    while batch := list(islice(lines, _LINES_AT_ONCE)):
        batch_words, rows = _parse_batch(path, batch, width)
        words += batch_words
        values += rows.astype(np.float16).tobytes()
    if not words:
        raise InputError(path, "the file holds no vectors")
    if promised not in (None, len(words)):
        cause = f"the header promises {promised:,} vectors, but the file holds {len(words):,}"
        raise InputError(path, cause, first[0])
    return VectorTable.from_words(words, np.frombuffer(values, np.float16).reshape(-1, width))


def _parse_batch(
    path: Path, batch: list[tuple[int, str]], width: int
) -> tuple[list[str], np.ndarray]:
    """Regular lines go through numpy together; the rest are taken one by one."""
    words, _, numbers = zip(*(line.partition(" ") for _, line in batch), strict=True)
    try:
        rows = np.loadtxt(numbers, np.float32, comments=None, ndmin=2) if all(numbers) else None
    except ValueError:
        rows = None
    if rows is not None and rows.shape == (len(batch), width) and _in_range(rows):
        return list(words), rows
    parsed = [_parse_line(path, number, line, width) for number, line in batch]
    return [word for word, _ in parsed], np.stack([row for _, row in parsed])


def _parse_line(path: Path, number: int, line: str, width: int) -> tuple[str, np.ndarray]:
    # From the right, since a word may hold spaces, or be one.
    fields = line.rsplit(None, width)
    word, *values = ["", *fields] if line[0].isspace() and len(fields) == width else fields
    # `tháng 5` is a word, but `tháng 0.5` is a row with a number too many.
    overflows = any("." in part and _number.fullmatch(part) for part in word.split()[1:])
    if len(values) < width or overflows:
        found = len(line.split()) - 1
        raise InputError(path, f"expected a word and {width} numbers, found {found}", number)
    try:
        row = np.array(values, np.float64)
    except ValueError as error:
        raise InputError(path, f"expected a word and {width} numbers: {error}", number) from error
    if not _in_range(row):
        raise InputError(path, f"a value is not a number within ±{_LARGEST_VALUE:,.0f}", number)
    return word, row


def _in_range(values: np.ndarray) -> bool:
    return bool((np.abs(values) <= _LARGEST_VALUE).all())
