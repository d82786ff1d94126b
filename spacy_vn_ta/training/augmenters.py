"""Text as people type it in a hurry. Each augmenter respells a share of the Examples."""

import random
from collections.abc import Callable, Iterator
from functools import lru_cache, partial

from spacy.attrs import ENT_IOB, ENT_TYPE, SENT_START
from spacy.language import Language
from spacy.training import Example

from ..text.docs import copy_tokens
from ..text.keys import strip_diacritics

Augmenter = Callable[[Language | None, Example], Iterator[Example]]
_KEPT_ATTRIBUTES = [ENT_IOB, ENT_TYPE, SENT_START]


def create_case_augmenter(lower: float = 0.15, upper: float = 0.02) -> Augmenter:
    """`spacy_vn_ta.case.v1`: the shares to put in lower case and in capitals."""
    return partial(_augment, [(lower, str.lower), (upper, str.upper)])


def create_diacritics_augmenter(level: float = 0.12) -> Augmenter:
    """`spacy_vn_ta.no_diacritics.v1`: the share to strip of Vietnamese diacritics."""
    return partial(_augment, [(level, lru_cache(maxsize=1 << 16)(strip_diacritics))])


def _augment(
    respellings: list[tuple[float, Callable[[str], str]]], nlp: Language | None, example: Example
) -> Iterator[Example]:
    draw = random.random()
    for share, respell in respellings:
        if draw < share:
            sides = (example.predicted, example.reference)
            yield Example(*(copy_tokens(doc, _KEPT_ATTRIBUTES, respell) for doc in sides))
            return
        draw -= share
    yield example
