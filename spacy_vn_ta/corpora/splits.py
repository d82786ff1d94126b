"""One corpus to train, dev and test."""

import hashlib
import random
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from ..files import InputError
from .records import Record
from .tokens import token_ranges

PARTS = ("train", "dev", "test")
_VLSP_ARTICLES = 267


def split_as_vlsp_paper(records: Sequence[Record]) -> dict[str, list[Record]]:
    """The paper's dev set comes from both ends of VLSP 2016's training files, sorted by name."""
    if len(records) != _VLSP_ARTICLES:
        raise InputError(
            "--split vlsp2016",
            f"needs VLSP 2016's {_VLSP_ARTICLES} training articles alone, not {len(records):,}",
        )
    articles = sorted(records, key=lambda record: Path(record.place.file).name)
    early_dev, early_train = _cut(articles[21], 22)
    late_train, late_dev = _cut(articles[244], -55)
    return {
        "train": [early_train, *articles[22:244], late_train],
        "dev": [*articles[:21], early_dev, late_dev, *articles[245:]],
    }


def split_by_hash(records: Sequence[Record]) -> dict[str, list[Record]]:
    """About 70, 10 and 20%, by each document's own tokens: no seed, and copies stay together."""
    parts: dict[str, list[Record]] = {name: [] for name in PARTS}
    for record in records:
        words = " ".join(record.text[start:end] for start, end in token_ranges(record))
        bucket = hashlib.sha256(words.encode()).digest()[0] % 10
        parts[PARTS[(bucket >= 7) + (bucket >= 8)]].append(record)
    return parts


def split_by_shares(
    records: Sequence[Record], shares: Sequence[float], seed: int
) -> dict[str, list[Record]]:
    """Whole documents at random, in their first order. Copies of a text stay together."""
    texts = list(dict.fromkeys(record.text for record in records))
    random.Random(seed).shuffle(texts)
    ends = [round(len(texts) * share / sum(shares)) for share in accumulate(shares)]
    parts = {}
    for name, share, start, end in zip(PARTS, shares, [0, *ends], ends, strict=False):
        if share:
            chosen = set(texts[start:end])
            parts[name] = [record for record in records if record.text in chosen]
    return parts


def _cut(record: Record, index: int) -> tuple[Record, Record]:
    """A record's sentences before an index, and the rest."""
    if len(record.sentences) <= abs(index):
        raise InputError(record.place.file, "too short to be the article that the paper splits")
    middle = record.sentences[index].start
    return _excerpt(record, 0, middle), _excerpt(record, middle, len(record.text))


def _excerpt(record: Record, start: int, end: int) -> Record:
    sentences = [
        s._replace(start=s.start - start) for s in record.sentences if start <= s.start < end
    ]
    return Record(
        record.place._replace(line=sentences[0].line),
        record.text[start:end].rstrip(),
        [
            entity._replace(start=entity.start - start, end=entity.end - start)
            for entity in record.entities
            if start <= entity.start < end
        ],
        [(a - start, b - start) for a, b in token_ranges(record) if start <= a < end],
        sentences,
    )
