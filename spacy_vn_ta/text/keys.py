"""One spelling for every way of typing a token. The user's text itself is never changed."""

import re
import unicodedata

LINK_KEY = "HTTP"
LINK_START = r"(?i:https?://|www\.|pic\.twitter\.com/)"
# Soft hyphen, zero-width and direction marks, variation selectors, byte order mark.
INVISIBLE = "\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufe00-\ufe0f\ufeff"

_TONES = "\u0300\u0301\u0303\u0309\u0323"
_LOOK_ALIKES = {
    **dict(zip("Ðð“”„«»‘’–—", 'Đđ"""""\'\'--', strict=True)),
    "…": "...",
    "ஶ்ரீ": "ஸ்ரீ",
}
# Older spelling puts the tone of oa, oe and uy on the first vowel: hòa for hoà.
_TONE_MOVES = {
    unicodedata.normalize("NFC", first + tone + second): unicodedata.normalize(
        "NFC", first + second + tone
    )
    for firsts, seconds in (("oO", "aAeE"), ("uU", "yY"))
    for first in firsts
    for second in seconds
    for tone in _TONES
}
_RESPELLINGS = _LOOK_ALIKES | _TONE_MOVES

_link = re.compile(LINK_START + r"\S")
_invisible = re.compile(f"[{INVISIBLE}]")
_separators = re.compile(r"[\s_]+")
_respelling = re.compile("|".join(_RESPELLINGS))
# Most tokens have none of the characters that the patterns above look for.
_needs_work = re.compile(rf"[.:\s_{INVISIBLE}{''.join(old[0] for old in _RESPELLINGS)}]")
_WITHOUT_DIACRITICS = str.maketrans("đĐðÐ", "dDdD") | dict.fromkeys(range(0x300, 0x370))


def normal_form(text: str) -> str:
    """The standard spelling of a token or name, with case kept and `_` between its parts.

    Empty for whitespace, underscores and invisible marks, which the models pass over.
    """
    form = unicodedata.normalize("NFC", text)
    if not _needs_work.search(form):
        return form
    form = unicodedata.normalize("NFC", _invisible.sub("", text))
    if _link.match(form):
        return LINK_KEY
    form = _respelling.sub(lambda match: _RESPELLINGS[match[0]], form)
    return _separators.sub("_", form).strip("_")


def lookup_key(text: str) -> str:
    """The normal form in lower case: the key of vectors, embeddings and the audit."""
    return fold_case(normal_form(text))


def fold_case(form: str) -> str:
    """The lookup key of something that is already a normal form."""
    return form if form == LINK_KEY else form.lower()


def count_visible(text: str) -> int:
    """How many characters are not whitespace, underscores or invisible marks."""
    return len(_separators.sub("", _invisible.sub("", text)))


def strip_diacritics(text: str) -> str:
    """Vietnamese as typed on a plain keyboard: Đà Nẵng gives Da Nang. Tamil is unchanged."""
    bare = unicodedata.normalize("NFD", text).translate(_WITHOUT_DIACRITICS)
    return unicodedata.normalize("NFC", bare)
