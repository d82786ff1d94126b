"""Between an encoder's one row per word and spaCy's one array per Doc, with a row per token."""

from itertools import pairwise

from thinc.api import Ops
from thinc.types import Floats2d

from ..text.batch import TokenBatch


def split_by_doc(ops: Ops, word_rows: Floats2d, batch: TokenBatch) -> list[Floats2d]:
    """Blank tokens get zeros."""
    rows = word_rows
    if len(rows) < len(batch.orths):
        rows = ops.alloc2f(len(batch.orths), word_rows.shape[1])
        rows[ops.xp.asarray(batch.positions)] = word_rows
    return [rows[start:end] for start, end in pairwise(batch.token_offsets.tolist())]


def join_words(ops: Ops, doc_rows: list[Floats2d], batch: TokenBatch) -> Floats2d:
    """The inverse of `split_by_doc`."""
    # Some encoders give an empty Doc no width.
    rows = ops.xp.concatenate([rows for rows in doc_rows if len(rows)])
    return rows if len(rows) == len(batch.positions) else rows[ops.xp.asarray(batch.positions)]
