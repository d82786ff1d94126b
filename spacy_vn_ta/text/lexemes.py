"""spaCy's lexical attributes, with the same values and less work.

Tamil inflects so much that a sixth of a text's words are new, and spaCy computes two dozen
attributes for each. Its slowest tests are skipped here for words that cannot pass them.
"""

import re
from collections.abc import Callable
from operator import itemgetter
from typing import Any

from spacy.lang import lex_attrs
from spacy.lang.ta import lex_attrs as tamil_attrs
from spacy.vocab import Vocab

_marks_of_a_link = re.compile("[./]").search
# Tamil number words start with one of these, and anything else that is a number has a digit.
_NUMBER_OPENINGS = frozenset(word[:2] for word in tamil_attrs._num_words)
_plain_tamil = re.compile("[அ-்]{3,}").fullmatch


def _like_url(text: str) -> bool:
    return _marks_of_a_link(text) is not None and lex_attrs.like_url(text)


def _like_tamil_number(text: str) -> bool:
    if text[:2] not in _NUMBER_OPENINGS and _plain_tamil(text):
        return False
    return tamil_attrs.like_num(text)


_QUICKER: dict[Callable, Callable[[str], Any]] = {
    lex_attrs.lower: str.lower,
    lex_attrs.prefix: itemgetter(0),
    lex_attrs.suffix: itemgetter(slice(-3, None)),
    lex_attrs.is_alpha: str.isalpha,
    lex_attrs.is_ascii: str.isascii,
    lex_attrs.is_digit: str.isdigit,
    lex_attrs.is_lower: str.islower,
    lex_attrs.is_space: str.isspace,
    lex_attrs.is_title: str.istitle,
    lex_attrs.is_upper: str.isupper,
    lex_attrs.like_url: _like_url,
    tamil_attrs.like_num: _like_tamil_number,
}


def quicken_attributes(vocab: Vocab) -> None:
    """Replace spaCy's own getters, and none that the user has set."""
    getters = vocab.lex_attr_getters  # type: ignore[attr-defined]
    getters.update({attribute: _QUICKER.get(get, get) for attribute, get in getters.items()})
