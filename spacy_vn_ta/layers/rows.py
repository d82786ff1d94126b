"""Between an encoder's one row per word and spaCy's one array per Doc, with a row per token."""

from itertools import pairwise

from thinc.api import Ops
from thinc.types import Floats2d

from ..text.batch import TokenBatch


class DocRows(list[Floats2d]):
    """Each Doc's rows as views of one array, which the next layer can use without a copy."""

    def __init__(self, flat: Floats2d, batch: TokenBatch) -> None:
        super().__init__(flat[start:end] for start, end in pairwise(batch.token_offsets.tolist()))
        self.flat = flat


def split_by_doc(ops: Ops, word_rows: Floats2d, batch: TokenBatch) -> DocRows:
    """Blank tokens get zeros."""
    n_tokens = int(batch.token_offsets[-1])
    if len(word_rows) == n_tokens:
        return DocRows(word_rows, batch)
    token_rows = ops.alloc2f(n_tokens, word_rows.shape[1])
    token_rows[ops.asarray1i(batch.positions)] = word_rows  # type: ignore[arg-type]
    return DocRows(token_rows, batch)


def join_words(ops: Ops, doc_rows: list[Floats2d], batch: TokenBatch) -> Floats2d:
    """The inverse of `split_by_doc`."""
    if isinstance(doc_rows, DocRows):
        flat = doc_rows.flat
    else:
        flat = ops.xp.concatenate([rows for rows in doc_rows if len(rows)])
    if len(flat) == len(batch.positions):
        return flat
    return flat[ops.asarray1i(batch.positions)]  # type: ignore[arg-type]
