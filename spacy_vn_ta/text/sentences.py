"""Where sentences start, by rules over the kinds of neighbouring tokens."""

import re

import numpy as np

# A token's kind is a sum of these.
BLANK, SPACE, LINE_BREAK, PARAGRAPH, UNDERSCORE = (1 << bit for bit in range(5))
STOP, DOT, ABBREVIATION, CLOSER, LOWER, COMMA, NUMBER, HASH = (1 << bit for bit in range(5, 13))

_KIND_PATTERNS = {
    STOP | DOT: r"\.",
    STOP: r"[.!?।]+",
    CLOSER: r"""["')\]}]""",
    HASH: "#",
    COMMA: "[,;:]",
    NUMBER: "[0-9][0-9.,]*",
    # Initials in either script, Tamil names of Latin letters, titles and parts of addresses.
    ABBREVIATION: "[a-zđ]|[அ-ஹ][ா-்]?"
    "|tp|tx|tt|kp|ql|gs|pgs|ts|tskh|ths|bs|ks|kts|ls|ng|nh|ph|th|tr|kh|ch"
    "|mr|mrs|ms|dr|st|jr|prof|rs|vs"
    "|எஸ்|எம்|என்|எல்|ஆர்|எச்|ஹெச்|எப்|எஃப்|எக்ஸ்|ஒய்|இரா|அஇ|திரு|திருமதி|செல்வி|டாக்டர்|இல"
    "|டபிள்யூ|ரூபா|ரூபாய்|ஜன|பிப்|ஏப்|செப்|அக்|நவ|டிச",
}
_KINDS = list(_KIND_PATTERNS)
_kind = re.compile("|".join(f"({pattern})" for pattern in _KIND_PATTERNS.values()))


def token_kind(text: str, key: str) -> int:
    """What the sentence rules need to know of a token with this text and lookup key."""
    if not key:
        if not text.isspace():
            return BLANK | (UNDERSCORE if "_" in text else 0)
        breaks = len(f"{text}.".splitlines()) - 1
        return BLANK | SPACE | (LINE_BREAK if breaks else 0) | (PARAGRAPH if breaks > 1 else 0)
    match = _kind.fullmatch(key)
    kind = _KINDS[match.lastindex - 1] if match and match.lastindex else 0
    return kind | LOWER if text[0].islower() else kind


def find_sentence_starts(
    kinds: np.ndarray, glued: np.ndarray, breaks: np.ndarray, first: np.ndarray
) -> np.ndarray:
    """Whether each token starts a sentence. All arrays run over the tokens that are not blank.

    kinds: from `token_kind`.
    glued: no whitespace comes before the token.
    breaks: the LINE_BREAK and PARAGRAPH bits of the whitespace before the token.
    first: the token is the first of its Doc.
    """
    lower, previous = kinds & LOWER > 0, _previous(kinds)
    # A letter after a number is a unit (5 m.), not an initial.
    abbreviation = (kinds & ABBREVIATION > 0) & ~(lower & (previous & NUMBER > 0) & ~first)
    # A number that opens a line numbers an item (3. Mục lục).
    abbreviation |= (kinds & NUMBER > 0) & (first | (breaks > 0))
    abbreviated = (kinds & DOT > 0) & glued & _previous(abbreviation) & ~first
    leading_dots = (kinds & (STOP | DOT) == STOP) & (first | (~glued & (previous & DOT > 0)))
    kinds = np.where(abbreviated | leading_dots, 0, kinds)

    # The rules look at the token before, passing over closing quotes and brackets.
    closes = (kinds & CLOSER > 0) & glued & ~first
    anchor = np.maximum.accumulate(np.where(closes, 0, np.arange(len(kinds))))
    before = _previous(kinds[anchor])
    # Only a plain stop and a space is enough before lower case, as in text typed without capitals.
    ended = np.where(lower, (before & DOT > 0) & ~glued, before & STOP > 0)
    continues = closes | abbreviated | (kinds & (STOP | COMMA) > 0)
    # A new line that starts in lower case is a wrapped one.
    return first | (ended & ~continues) | (breaks & np.where(lower, PARAGRAPH, LINE_BREAK) > 0)


def _previous(values: np.ndarray) -> np.ndarray:
    shifted = np.zeros(len(values), values.dtype)
    shifted[1:] = values[:-1]
    return shifted
