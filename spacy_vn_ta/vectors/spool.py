"""Text tokenised once and kept on disk as numbers, so that memory does not grow with it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np

from ..text.keys import fold_case, normal_form, strip_diacritics
from ..text.tokenizer import split_tokens
from .settings import Progress, Settings

# The key id that follows every line.
LINE_END = 0
# How a token begins. Its code on disk is `key id << _CASE_BITS | case`.
CASELESS, LOWER, CAPITAL = range(3)

_CASE_BITS = 2
_CODE = np.dtype("<u4")
_BLOCK_TOKENS = 1 << 16
_CACHED_CHUNKS = 1_000_000


@dataclass(frozen=True)
class Spool:
    """keys: the lookup key of each id. offsets: where each block of lines starts, then the end."""

    path: Path
    keys: list[str]
    offsets: list[int]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        return map(self.block, range(len(self)))

    def block(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        """The key id and the case of each token. A block ends with LINE_END."""
        start, end = self.offsets[index : index + 2]
        codes = np.fromfile(self.path, _CODE, (end - start) // _CODE.itemsize, offset=start)
        return (codes >> _CASE_BITS).astype(np.int64), codes & (1 << _CASE_BITS) - 1


def write_spool(lines: Iterable[str], path: Path, settings: Settings, progress: Progress) -> Spool:
    ids = {"": LINE_END}

    def encode(chunk: str) -> bytes:
        return b"".join(
            _pack(ids.setdefault(fold_case(form), len(ids)), _case(form))
            for form in _forms(chunk, settings.segmented)
        )

    as_written = _Memo(encode).__getitem__
    unaccented = _Memo(lambda chunk: encode(strip_diacritics(chunk))).__getitem__
    chance, line_end = Random(settings.seed).random, _pack(LINE_END, CASELESS)
    offsets, size = [0], 0
    with path.open("wb") as file:
        for line in lines:
            chunks = line.split()
            codes = b"".join(map(as_written, chunks))
            if not codes:
                continue
            size += file.write(codes + line_end)
            if chance() < settings.unaccented:
                bare = b"".join(map(unaccented, chunks))
                size += file.write(bare + line_end) if bare != codes else 0
            if size - offsets[-1] >= _BLOCK_TOKENS * _CODE.itemsize:
                offsets.append(size)
                progress("Reading", size // _CODE.itemsize, None)
    progress("Reading", size // _CODE.itemsize, size // _CODE.itemsize)
    return Spool(path, list(ids), offsets if offsets[-1] == size else [*offsets, size])


class _Memo(dict[str, bytes]):
    """Half the cost of `lru_cache` per hit, and a hit is nearly all that reading does."""

    def __init__(self, compute: Callable[[str], bytes]) -> None:
        self._compute = compute

    def __missing__(self, chunk: str) -> bytes:
        if len(self) >= _CACHED_CHUNKS:
            self.clear()
        return self.setdefault(chunk, self._compute(chunk))


def _forms(chunk: str, segmented: bool) -> list[str]:
    """The normal forms of the tokens in a run of text without whitespace."""
    tokens = split_tokens(chunk)
    if segmented and "_" in tokens:
        cuts = [i for i in range(1, len(tokens)) if "_" not in tokens[i - 1 : i + 1]]
        tokens = ["".join(tokens[start:end]) for start, end in pairwise([0, *cuts, len(tokens)])]
    return [form for form in map(normal_form, tokens) if form]


def _case(form: str) -> int:
    return CAPITAL if form[0].isupper() else LOWER if form[0].islower() else CASELESS


def _pack(key_id: int, case: int) -> bytes:
    return (key_id << _CASE_BITS | case).to_bytes(_CODE.itemsize, "little")
