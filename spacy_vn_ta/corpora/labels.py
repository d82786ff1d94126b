"""Renaming and choosing labels, and settling entities that repeat or overlap."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Mapping

from .records import Entity, Ledger, Record


def relabel(
    records: Iterable[Record], renames: Mapping[str, str], keep: Collection[str], ledger: Ledger
) -> None:
    """Rename labels, then drop those that are not in `keep`, unless it is empty."""
    for record in records:
        renamed = [e._replace(label=renames.get(e.label, e.label)) for e in record.entities]
        record.entities = []
        for entity in renamed:
            if keep and entity.label not in keep:
                cause = f"the label {entity.label} is not kept"
                ledger.add("dropped", entity.place, cause, record.quote(entity))
            else:
                record.entities.append(entity)


def settle_overlaps(records: Iterable[Record], ledger: Ledger) -> None:
    """Reject repeated entities, and report overlaps that are not plain nesting."""
    for record in records:
        distinct: dict[tuple[int, int, str, int], Entity] = {}
        for entity in record.entities:
            key = entity.start, entity.end, entity.label, entity.layer
            if key in distinct:
                cause = "a repeated entity, kept once"
                ledger.add("rejected", entity.place, cause, record.quote(entity))
            distinct.setdefault(key, entity)
        record.entities = list(distinct.values())

        outer, inner = record.layers()
        for entity in inner:
            host = outer[max(bisect_right(outer, entity.start, key=lambda e: e.start) - 1, 0)]
            if host[:2] == entity[:2] or not host.start <= entity.start < entity.end <= host.end:
                cause = "an entity crosses another or has its range, kept as a nested one"
                ledger.add("noted", entity.place, cause, record.quote(entity))


def reject_nested(records: Iterable[Record], ledger: Ledger) -> None:
    """Leave only the outer entities, for a format that has one tag per token."""
    for record in records:
        record.entities, inner = record.layers()
        for entity in inner:
            cause = "CoNLL cannot hold a nested entity; .spacy and .jsonl can"
            ledger.add("rejected", entity.place, cause, record.quote(entity))
