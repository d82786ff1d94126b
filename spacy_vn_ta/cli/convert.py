"""`spacy-vn-ta convert`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ..files import InputError
from .options import Lang

if TYPE_CHECKING:
    from ..corpora.records import Record

_shares = re.compile(r"[0-9]*\.?[0-9]+(?:[/,:][0-9]*\.?[0-9]+){1,2}")


def convert(
    inputs: Annotated[
        list[Path], typer.Argument(help="Corpus files, folders, archives or .spacy files.")
    ],
    output: Annotated[
        Path, typer.Argument(help="A .spacy, .conll or .jsonl file; with --split, a folder.")
    ],
    lang: Lang,
    format: Annotated[
        Literal["vlsp2016", "vlsp2018", "fire", "conll", "jsonl"] | None,
        typer.Option(help="The inputs' format. By default, told from each input."),
    ] = None,
    annotations: Annotated[
        list[Path] | None, typer.Option(help="The fire format's entities: one file per input.")
    ] = None,
    column: Annotated[
        int | None, typer.Option(help="The tags' column in CoNLL, from 1; -1 is the last.")
    ] = None,
    members: Annotated[
        list[str] | None,
        typer.Option(help="Read only the files of a folder or archive that match this pattern."),
    ] = None,
    rename: Annotated[
        list[str] | None, typer.Option(help="Labels to rename: PERSON=PER,LOCATION=LOC.")
    ] = None,
    keep: Annotated[
        list[str] | None, typer.Option(help="The only labels to keep, after renaming: PER,LOC.")
    ] = None,
    split: Annotated[
        str | None,
        typer.Option(help="Write train, dev and test: shares such as 80/10/10, hash or vlsp2016."),
    ] = None,
    seed: Annotated[int, typer.Option(help="The seed of a split by shares.")] = 0,
    verbose: Annotated[bool, typer.Option("--verbose", help="List every repair.")] = False,
) -> None:
    """Convert corpora to spaCy's format, CoNLL or JSONL, accounting for every entity."""
    from ..corpora.labels import relabel, settle_overlaps
    from ..corpora.reading import is_docbin, read_records
    from ..corpora.records import Ledger
    from ..corpora.summary import describe_notes, describe_outputs
    from ..corpora.writing import SUFFIXES, write_corpora
    from ..reports.terminal import plain

    if split is None and output.suffix.lower() not in SUFFIXES:
        raise InputError(output, f"the output must end in {', '.join(SUFFIXES)}, or have --split")
    if split is not None and output.suffix.lower() in SUFFIXES:
        raise InputError(output, "with --split, the output is a folder")
    texts = [path for path in inputs if not is_docbin(path)]
    if annotations and len(annotations) != len(texts):
        raise InputError("--annotations", f"give one for each of the {len(texts)} raw files")
    renames, kept = parse_renames(rename), _items(keep)

    ledger, records, pending = Ledger(), [], iter(annotations or ())
    for path in inputs:
        second_file = None if is_docbin(path) else next(pending, None)
        records += read_records(
            path, lang, format, second_file, ledger, column=column, members=members or ()
        )
    found = {entity.label for record in records for entity in record.entities}
    relabel(records, renames, kept, ledger)
    settle_overlaps(records, ledger)
    outputs = {output: records} if split is None else _split(records, split, seed, output)
    write_corpora(outputs, lang, [*inputs, *(annotations or ())], ledger)

    lines = [*describe_notes(ledger, verbose), *describe_outputs(outputs, ledger)]
    renamed = {renames.get(label, label) for label in found}
    if unseen := sorted((renames.keys() - found) | (set(kept) - renamed)):
        lines.append(f"Warning: no entity has the label {' or '.join(unseen)}")
    for line in lines:
        typer.echo("  " * line.startswith(" ") + plain(line).plain)


def _items(values: list[str] | None) -> list[str]:
    return [item.strip() for value in values or () for item in value.split(",") if item.strip()]


def parse_renames(values: list[str] | None) -> dict[str, str]:
    renames: dict[str, str] = {}
    for item in _items(values):
        old, _, new = (part.strip() for part in item.partition("="))
        if not (old and new) or renames.setdefault(old, new) != new:
            raise InputError("--rename", f"expected OLD=NEW, once for each label, not {item!r}")
    return renames


def _split(
    records: list["Record"], split: str, seed: int, folder: Path
) -> dict[Path, list["Record"]]:
    from ..corpora.splits import split_as_vlsp_paper, split_by_hash, split_by_shares

    shares = list(map(float, re.split("[/,:]", split))) if _shares.fullmatch(split) else []
    if split == "vlsp2016":
        parts = split_as_vlsp_paper(records)
    elif split == "hash":
        parts = split_by_hash(records)
    elif any(shares):
        parts = split_by_shares(records, shares, seed)
    else:
        raise InputError(
            "--split", f"expected 80/10/10 or the like, hash or vlsp2016, not {split!r}"
        )
    return {folder / f"{name}.spacy": part for name, part in parts.items()}
