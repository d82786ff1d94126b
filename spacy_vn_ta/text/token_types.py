"""Each distinct token's normal form and kind, kept across batches by its string id."""

import threading
from collections.abc import Sequence

import numpy as np
from spacy.attrs import ORTH
from spacy.tokens import Doc

from .docs import distinct_texts
from .keys import normal_form
from .sentences import token_kind
from .tokenizer import is_one_token

# Added to the kind of a token that our tokenizer would cut.
COMPOUND = 1 << 16
# No model reads this far into a token, and a huge one must not fill the caches.
_MAX_TOKEN_LENGTH = 200


class TokenTypes:
    """An id has one possible slot, and displaces what is there. So a lookup is array indexing."""

    def __init__(self, n_slots: int) -> None:
        self._orths, self._kinds = np.zeros(n_slots, np.uint64), np.zeros(n_slots, np.int32)
        self._forms = np.empty(n_slots, object)
        self._lock = threading.Lock()

    def describe(self, docs: Sequence[Doc], orths: np.ndarray) -> tuple[list[str], np.ndarray]:
        """The form and the kind of each of these distinct string ids, which occur in the Docs."""
        slots = (orths % np.uint64(len(self._orths))).view(np.int64)
        with self._lock:
            forms, kinds = self._forms[slots], self._kinds[slots]
            new = np.flatnonzero(self._orths[slots] != orths)
            if len(new):
                texts = [t[:_MAX_TOKEN_LENGTH] for t in distinct_texts(docs, orths[new], ORTH)]
                new_forms = list(map(normal_form, texts))
                forms[new] = np.array(new_forms, object)
                kinds[new] = list(map(_kind, texts, new_forms))
                targets, first = np.unique(slots[new], return_index=True)
                # In this order, an interruption leaves no id with another's form.
                self._orths[targets], kept = 0, new[first]
                self._forms[targets], self._kinds[targets] = forms[kept], kinds[kept]
                self._orths[targets] = orths[kept]
        return forms.tolist(), kinds


def _kind(text: str, form: str) -> int:
    return token_kind(text, form.lower()) | (0 if is_one_token(text) else COMPOUND)
