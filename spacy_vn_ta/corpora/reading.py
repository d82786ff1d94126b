"""Any corpus, as a file, a folder or an archive, to records or Docs."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from ..files import InputError
from .conll import read_conll
from .fire import read_fire
from .formats import Format, guess_format
from .jsonl import read_jsonl
from .labels import settle_overlaps
from .quoting import remove_quoting
from .records import Ledger, Place, Record
from .sources import text_files
from .vlsp2016 import read_vlsp2016
from .vlsp2018 import read_vlsp2018

if TYPE_CHECKING:
    from spacy.tokens import Doc

_File = tuple[str, list[tuple[int, str]]]
_logger = logging.getLogger(__name__)


def read_docs(
    path: str | Path,
    lang: str,
    format: str | None = None,
    annotations: str | Path | None = None,
    *,
    column: int | None = None,
    members: Sequence[str] = (),
) -> list["Doc"]:
    """The Docs of a `.spacy` file, or of a corpus in any format that `convert` reads.

    format: by default, the one whose signs the files have.
    annotations: the FIRE layout's second file.
    column: the tags' column in a CoNLL file, from 1, or from -1 for the last.
    members: patterns that choose files in a folder or an archive.

    Each entity that cannot be kept is logged as a warning, with its file and line.
    """
    from .docs import make_vocab, read_docbin, record_to_doc

    path, vocab, ledger = Path(path), make_vocab(lang), Ledger()
    if is_docbin(path):
        return read_docbin(path, vocab)
    annotations = None if annotations is None else Path(annotations)
    records = read_records(path, lang, format, annotations, ledger, column=column, members=members)
    settle_overlaps(records, ledger)
    for note in ledger.notes:
        if note.outcome == "rejected":
            _logger.warning("%s: entity rejected: %s: %s", note.place, note.cause, note.detail)
    return [record_to_doc(record, vocab) for record in records]


def read_records(
    path: Path,
    lang: str,
    format: str | None,
    annotations: Path | None,
    ledger: Ledger,
    *,
    column: int | None = None,
    members: Sequence[str] = (),
) -> list[Record]:
    """As `read_docs`, but plain records, with repairs and rejections in the ledger."""
    if is_docbin(path):
        return _read_docbin(path, lang, ledger)
    files = _files(path, members, ledger)
    guess = next(filter(None, (guess_format(*file) for file in files)), None)
    format = _choose_format(path, format or ("fire" if annotations else guess), annotations)
    if column is not None and format != "conll":
        raise InputError(path, f"--column is for the conll format, not {format}")

    hint = "" if guess in (None, format) else f"; this looks like --format {guess}"
    read_before = ledger.read
    try:
        if annotations:
            records = read_fire(files, _files(annotations, (), ledger), ledger)
        else:
            records = [r for file in files for r in _read_file(file, lang, format, column, ledger)]
    except InputError as error:
        raise InputError(error.path, error.cause + hint, error.line) from error
    if not records:
        raise InputError(path, f"no text in the {format} format{hint}", 1)
    if hint and ledger.read == read_before:
        raise InputError(path, f"no entities in the {format} format{hint}", 1)
    return records


def is_docbin(path: Path) -> bool:
    return path.suffix.lower() == ".spacy"


def _files(path: Path, members: Sequence[str], ledger: Ledger) -> list[_File]:
    files = []
    for name, stream in text_files(path, members):
        lines = list(stream)
        if any(line.strip() for _, line in lines):
            files.append((name, remove_quoting(lines)))
        else:
            ledger.add("noted", Place(name, 1), "an empty file, passed over")
    if not files:
        raise InputError(path, "the file is empty", 1)
    return files


def _choose_format(path: Path, format: str | None, annotations: Path | None) -> str:
    if format not in get_args(Format):
        cause = "cannot tell the format" if format is None else f"unknown format {format!r}"
        raise InputError(path, f"{cause}: give --format {'|'.join(get_args(Format))}")
    if format == "fire" and not annotations:
        raise InputError(
            path, "the fire format has its entities in a second file: give --annotations"
        )
    if format != "fire" and annotations:
        raise InputError(path, f"--annotations is for the fire format, not {format}")
    return str(format)


def _read_file(
    file: _File, lang: str, format: str, column: int | None, ledger: Ledger
) -> list[Record]:
    if format == "conll":
        return read_conll(*file, lang, ledger, column)
    if format == "vlsp2016":
        return read_vlsp2016(*file, lang, ledger)
    return read_vlsp2018(*file, ledger) if format == "vlsp2018" else read_jsonl(*file, ledger)


def _read_docbin(path: Path, lang: str, ledger: Ledger) -> list[Record]:
    from .docs import doc_to_record, make_vocab, read_docbin

    docs = read_docbin(path, make_vocab(lang))
    return [doc_to_record(doc, Place(str(path), n), ledger) for n, doc in enumerate(docs, 1)]
