"""The account of a conversion, as lines of text."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from .records import Ledger, Note, Record

_NOTES_SHOWN = 5


def describe_notes(ledger: Ledger, verbose: bool) -> Iterator[str]:
    """Each kind of note with its first places. Rejections are always listed in full."""
    kinds: dict[tuple[str, str], list[Note]] = defaultdict(list)
    for note in ledger.notes:
        kinds[note.outcome, note.cause].append(note)
    for (outcome, cause), notes in sorted(kinds.items(), key=lambda kind: kind[0]):
        yield f"{outcome.capitalize()} ({len(notes):,}): {cause}"
        shown = notes if verbose or outcome == "rejected" else notes[:_NOTES_SHOWN]
        for note in shown:
            yield f"  {note.place}: {note.detail}" if note.detail else f"  {note.place}"
        if len(notes) > len(shown):
            yield f"  and {len(notes) - len(shown):,} more, which --verbose lists"


def describe_outputs(outputs: Mapping[Path, Sequence[Record]], ledger: Ledger) -> Iterator[str]:
    written = 0
    for path, records in outputs.items():
        labels = Counter(entity.label for record in records for entity in record.layers()[0])
        entities = sum(len(record.entities) for record in records)
        sizes = {
            "documents": len(records),
            "sentences": sum(len(record.sentences) for record in records),
            "tokens": sum(len(record.tokens or ()) for record in records),
        }
        # Raw text has no sentences or tokens of its own to count.
        if not all(record.sentences for record in records):
            del sizes["sentences"]
        if any(record.tokens is None for record in records):
            del sizes["tokens"]
        sizes |= {"entities": labels.total(), "nested": entities - labels.total()}
        yield f"{path}: {', '.join(f'{name} {size:,}' for name, size in sizes.items())}"
        if labels:
            yield f"  {', '.join(f'{label} {count:,}' for label, count in labels.most_common())}"
        written += entities
    yield (
        f"Entities, nested ones included: {ledger.read:,} read, {written:,} written, "
        f"{ledger.count('repaired'):,} repaired, {ledger.count('rejected'):,} rejected, "
        f"{ledger.count('dropped'):,} dropped by label"
    )
