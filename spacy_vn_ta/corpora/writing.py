"""Records to files, all of them whole or none at all."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from ..files import InputError, atomic_output
from .jsonl import write_jsonl
from .labels import reject_nested
from .records import Ledger, Record
from .sources import files_under

SUFFIXES = (".spacy", ".conll", ".jsonl")


def write_corpora(
    outputs: Mapping[Path, Sequence[Record]], lang: str, inputs: Iterable[Path], ledger: Ledger
) -> None:
    """Each path's suffix picks its format. No file is replaced until all are ready."""
    protected = [file for path in inputs for file in files_under(path)]
    for path, records in outputs.items():
        if not records:
            raise InputError(path, "would be empty: there are too few documents")
        if path.is_dir():
            raise InputError(path, "a folder is in the way")
    with ExitStack() as stack:
        drafts = [stack.enter_context(atomic_output(path, protected)) for path in outputs]
        for draft, records in zip(drafts, outputs.values(), strict=True):
            _write(records, draft, lang, ledger)


def _write(records: Sequence[Record], path: Path, lang: str, ledger: Ledger) -> None:
    suffix = path.suffix.lower()
    if suffix == ".jsonl":
        write_jsonl(records, path)
        return
    from .docs import write_conll, write_docbin

    if suffix == ".conll":
        reject_nested(records, ledger)
        write_conll(records, path, lang)
    else:
        write_docbin(records, path, lang)
