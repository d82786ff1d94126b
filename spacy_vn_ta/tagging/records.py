"""Text, JSONL and CSV as chunks of records, and a record as a line of output.

The reading process only cuts its input into chunks. JSON is parsed and written by the workers.
"""

import csv
import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from ..files import MAX_LINE_LENGTH, InputError, decode_lines, read_lines

STANDARD_STREAM = Path("-")
FORMAT_OF_SUFFIX = {
    ".txt": "text",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".csv": "csv",
    ".tsv": "csv",
}
# Large enough to hide the cost of a task, small enough to lose little to a killed run.
CHUNK_BYTES = 200_000
CHUNK_RECORDS = 5_000

Lines = Iterator[tuple[int, str]]
# A line of text or JSON, or the cells of a row.
Raw = str | list[str]

_encode = json.JSONEncoder(ensure_ascii=False).encode


@dataclass(frozen=True)
class Source:
    """One input. `name`, if set, goes into each record, to tell the files of a folder apart."""

    path: Path
    format: str | None
    field: str
    name: str | None = None


@dataclass(frozen=True)
class Chunk:
    """Consecutive records with their line numbers; each gives one line of output."""

    source: Source
    format: str
    columns: list[str]
    records: list[tuple[int, Raw]]
    size: int


def without_compression(path: Path) -> Path:
    """news.txt for news.txt.gz."""
    from smart_open.compression import get_supported_extensions

    return path.with_suffix("") if path.suffix.lower() in get_supported_extensions() else path


def format_by_name(path: Path) -> str | None:
    return FORMAT_OF_SUFFIX.get(without_compression(path).suffix.lower())


def read_chunks(source: Source) -> Iterator[Chunk]:
    """The same input always gives the same chunks, so batches do not depend on the workers."""
    if source.path == STANDARD_STREAM:
        lines = decode_lines(sys.stdin.buffer, source.path)
    else:
        lines = read_lines(source.path)
    first = next(lines, None)
    if first is None:
        return
    lines = chain([first], lines)
    format = source.format or format_by_name(source.path) or _format_by_content(first[1])
    columns: list[str] = []
    records: Iterator[tuple[int, Raw]] = lines
    if format == "jsonl":
        records = (record for record in lines if record[1].strip())
    elif format == "csv":
        columns, delimiter = _read_header(lines, source)
        records = _read_rows(lines, delimiter, len(columns), source.path)

    held, size = [], 0
    for record in records:
        held.append(record)
        raw = record[1]
        size += len((raw if isinstance(raw, str) else ",".join(raw)).encode()) + 1
        if size >= CHUNK_BYTES or len(held) >= CHUNK_RECORDS:
            yield Chunk(source, format, columns, held, size)
            held, size = [], 0
    if held:
        yield Chunk(source, format, columns, held, size)


def parse_record(raw: Raw, chunk: Chunk) -> tuple[str, str]:
    """The record's text, and its fields as a JSON object. ValueError if it is a bad record."""
    field, name = chunk.source.field, chunk.source.name
    record: Any
    if isinstance(raw, list):
        record = _name_cells(raw, chunk.columns)
    elif chunk.format == "text":
        record = {"text": raw}
        field = "text"
    else:
        record = _parse_object(raw)
    if field not in record:
        raise ValueError(f"no field {field!r} among {list(record)[:20]}; name it with --field")
    text = record[field]
    if not isinstance(text, str):
        raise ValueError(f"the field {field!r} is not a string but {_encode(text)[:40]}")
    if isinstance(raw, str) and chunk.format == "jsonl" and "ents" not in record:
        # As it came: parsing and writing again would round long numbers.
        fields = raw.strip()
    else:
        record.pop("ents", None)
        fields = _encode(record)
    if name is not None and "file" not in record:
        fields = add_field(fields, "file", name)
    return text, fields


def add_field(fields: str, name: str, value: Any) -> str:
    """A JSON object with one more field at its end."""
    return f'{fields[:-1]}, "{name}": {_encode(value)}}}'


def describe_bad_record(raw: Raw, problem: InputError) -> str:
    return _encode({"error": str(problem), "record": raw})


def _parse_object(line: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(
            f"not a JSON object on one line: {error.msg} (column {error.colno})"
        ) from error
    except RecursionError as error:
        raise ValueError("JSON nested too deeply") from error
    if not isinstance(record, dict):
        raise ValueError(f"expected a JSON object on each line, found {line[:40]!r}")
    return record


def _format_by_content(first_line: str) -> str:
    return "jsonl" if first_line.lstrip().startswith('{"') else "text"


def _read_header(lines: Lines, source: Source) -> tuple[list[str], str]:
    """The column names, and the delimiter: the one that makes a column of the text field."""
    # Excel takes a first line such as `sep=;` as a hint.
    rows = (row for row in lines if row[1].strip(" ,;\t") and row[1][:4].lower() != "sep=")
    number, line = next(rows, (1, source.field))
    for delimiter in ",\t;|":
        names = [name.strip() for name in next(_csv_reader(iter([line]), delimiter, strict=False))]
        folded = [name.casefold() for name in names]
        if source.field not in names and source.field.casefold() in folded:
            names[folded.index(source.field.casefold())] = source.field
        if source.field in names:
            names = [name or f"column_{place}" for place, name in enumerate(names, 1)]
            if len(set(names)) < len(names):
                raise InputError(source.path, f"a column name is repeated in {names}", number)
            if len(names) == 1 and without_compression(source.path).suffix.lower() == ".tsv":
                return names, "\t"
            return names, delimiter
    raise InputError(
        source.path,
        f"no column {source.field!r} in {line[:100]!r}; "
        "the first row must be the header, and --field names the column of text",
        number,
    )


def _read_rows(lines: Lines, delimiter: str, width: int, path: Path) -> Iterator[tuple[int, Raw]]:
    row_lines: list[int] = []

    def noting_numbers() -> Iterator[str]:
        for number, line in lines:
            row_lines.append(number)
            yield line + "\n"

    try:
        for cells in _csv_reader(noting_numbers(), delimiter, strict=True):
            # Spreadsheets pad a table with rows of empty cells.
            if "".join(cells).strip() or len(cells) == width == 1:
                yield row_lines[0], cells
            row_lines.clear()
    except csv.Error as error:
        cause = f"broken quoting ({error}); a cell that starts with a quote must end with one"
        raise InputError(path, cause, row_lines[0]) from error


def _csv_reader(lines: Iterator[str], delimiter: str, *, strict: bool) -> Iterator[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))
    return csv.reader(lines, delimiter=delimiter, strict=strict)


def _name_cells(cells: list[str], columns: list[str]) -> dict[str, str]:
    if len(cells) < len(columns) or any(cells[len(columns) :]):
        raise ValueError(f"{len(cells)} cells, but the header has {len(columns)}")
    return dict(zip(columns, cells, strict=False))
