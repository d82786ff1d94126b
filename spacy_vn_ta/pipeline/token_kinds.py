"""A model reads the kind of token that it learned on, whichever tokenizer made the Doc.

A *compound* is a token that our tokenizer would cut: a word of several syllables, or `TP.`.
"""

import warnings
from collections import Counter
from itertools import pairwise

import numpy as np
from spacy.attrs import ENT_IOB, ENT_TYPE, SENT_START
from spacy.tokens import Doc

from ..text.batch import IOB_BEGIN, IOB_INSIDE, TokenBatch
from ..text.docs import words_and_spaces, write_columns
from ..text.keys import fold_case
from ..text.tokenizer import split_tokens

_TYPICAL_COMPOUNDS = 30


def typical_compounds(batch: TokenBatch) -> list[str]:
    """The keys of the commonest compounds; none if the batch is in our tokenizer's tokens."""
    form_ids = batch.form_ids[batch.compound]
    # A few come from changes of case, which can move our own tokenizer's cuts.
    if len(form_ids) < 0.02 * len(batch.form_ids):
        return []
    counts = Counter(fold_case(batch.forms[form_id]) for form_id in form_ids.tolist())
    return [key for key, _ in counts.most_common(_TYPICAL_COMPOUNDS)]


def warn_if_unsegmented(batch: TokenBatch, compounds: list[str], name: str) -> None:
    """For a model of words. It cannot be served as a model of syllables is: it has no segmenter."""
    if batch.compound.any():
        return
    keys = [fold_case(batch.forms[form_id]) for form_id in batch.form_ids.tolist()]
    if not set(compounds).isdisjoint(map("_".join, pairwise(keys))):
        warnings.warn(
            f"`{name}` learned on words but is given syllables, and will miss names. "
            "Use the tokenizer of the pipeline that it was trained in.",
            stacklevel=2,
        )


def cut_compounds(doc: Doc) -> tuple[Doc, list[int]]:
    """The Doc in our tokenizer's tokens, and for each the index of the token that it came from."""
    words, spaces, origins = [], [], []
    for origin, (word, space) in enumerate(zip(*words_and_spaces(doc), strict=True)):
        position = 0
        for piece in split_tokens(word) or [word]:
            position = word.index(piece, position) + len(piece)
            words.append(piece)
            spaces.append(word[position].isspace() if position < len(word) else space)
            origins.append(origin)
    attributes = [ENT_IOB, ENT_TYPE, SENT_START]
    table = doc.to_array(attributes)[origins]
    later = np.diff(origins, prepend=-1) == 0
    table[later & (table[:, 0] == IOB_BEGIN) & (table[:, 1] != 0), 0] = IOB_INSIDE
    table[later, 2] = 0
    return write_columns(Doc(doc.vocab, words, spaces), attributes, table), origins
