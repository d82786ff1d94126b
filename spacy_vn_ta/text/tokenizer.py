"""Syllables for Vietnamese, words for Tamil: one set of rules for spaCy's `Tokenizer`.

The rules cut wherever a name could begin or end, since the model can join tokens but not cut them.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
import regex

from .keys import INVISIBLE, LINK_START

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokenizer import Tokenizer

# spaCy's default of 10,000 cached strings is too few for Tamil's inflected words.
_CACHED_STRINGS = 500_000


def create_tokenizer() -> Callable[["Language"], "Tokenizer"]:
    """Registered as `spacy_vn_ta.Tokenizer.v1`."""
    return make_tokenizer


def make_tokenizer(nlp: "Language") -> "Tokenizer":
    from spacy.tokenizer import Tokenizer

    from .lexemes import quicken_attributes

    quicken_attributes(nlp.vocab)
    # Every token is an "infix": one pass, where prefix and suffix rules take quadratic time.
    return Tokenizer(
        nlp.vocab, infix_finditer=_token_pattern().finditer, max_cache_size=_CACHED_STRINGS
    )


def split_tokens(text: str) -> list[str]:
    """The tokenizer's tokens other than whitespace, without the cost of a Doc."""
    return [token for token in _token_pattern().findall(text) if not token.isspace()]


def is_one_token(text: str) -> bool:
    match = _token_pattern().match(text)
    return match is not None and match.end() == len(text)


@cache
def _token_pattern() -> re.Pattern[str]:
    # spaCy saves the pattern and compiles it with `re`, which lacks Unicode properties.
    planes = np.r_[0x21:0xD800, 0xE000:0x10000, 0x1F000:0x1FB00, 0xE0020:0xE01F0]
    characters = planes.astype("<u4").tobytes().decode("utf-32-le")

    def ranges(properties: str) -> str:
        runs = regex.findall(f"[{properties}]+", characters)
        return "".join(f"{re.escape(run[0])}-{re.escape(run[-1])}" for run in runs)

    mark = ranges(r"\p{M}\p{GCB=Extend}\p{GCB=SpacingMark}\p{GCB=ZWJ}")
    pictograph = ranges(r"\p{Extended_Pictographic}")
    latin = "0-9A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ"
    tamil = "\u0b83-\u0bb9\u0bd0\u0be6-\u0bf2"
    latin_run = f"[{latin}][{latin}\u0300-\u036f]*+"
    hidden = f"[{INVISIBLE}]++"
    # No group is possessive: Python before 3.11.5 matches those wrongly.
    tokens = [
        r"\s+",
        rf"{LINK_START}[!#-&*-;=?-Z_a-z~]{{0,2000}}[0-9A-Za-z/=_#&%-]",
        r"@[0-9A-Za-z_]++",
        # Addresses, domains and file names.
        r"[0-9A-Za-z][0-9A-Za-z_.@+-]{0,63}\.(?:com|net|org|gov|edu|vn|lk|pdf|docx?|xlsx?|jpg|png)"
        rf"(?![{latin}\u0300-\u036f])",
        r"[0-9]++(?:[.,:][0-9]++)+",
        # An apostrophe joins (H'Lanh) unless it is an English possessive.
        rf"{latin_run}(?:(?:{hidden}|['’](?![sS](?![{latin}\u0300-\u036f]))){latin_run})*",
        rf"[{tamil}](?:[\u0b80-\u0bf2]++|{hidden}(?=[\u0b80-\u0bf2]))*",
        rf"(?:(?![{latin}{tamil}])[^\W_][{mark}]*+)+",
        "[\U0001f1e6-\U0001f1ff]{2}",
        r"[.…]++",
        r"[!?]++",
        ".",
    ]
    # The tail completes the last grapheme: its marks, and the rest of a joined emoji.
    tail = f"(?:[{mark}]++(?:(?<=\u200d)[{pictograph}])?)*"
    return re.compile(f"{tokens[0]}|(?:{'|'.join(tokens[1:])}){tail}")
