"""Natural text from the tokens of a corpus that has lost its spacing."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from ..text.tokenizer import split_tokens

_opener = re.compile(r"[(\[{“‘«]+|``")
_closer = re.compile(r"[)\]}”’».,;:!?…%।]+")
_STRAIGHT_QUOTES = ('"', "'", "''")
_inner_underscores = re.compile(r"(?<=[^_])_+(?=[^_])")


@lru_cache(maxsize=1 << 16)
def spell_out(word: str) -> str:
    """A Vietnamese corpus word with spaces between its syllables.

    Hashtags keep their underscores, as does what the tokenizer keeps whole: mentions, links,
    addresses and file names.
    """
    if "_" not in word or word.startswith("#") or len(split_tokens(word)) == 1:
        return word
    return _inner_underscores.sub(" ", word)


def spaces_before(sentences: Iterable[Sequence[str]]) -> Iterator[bool]:
    """For each word of a document, whether a space comes before it."""
    open_quotes: set[str] = set()
    previous, after_opener = "", True
    for words in sentences:
        for index, word in enumerate(words):
            if word in _STRAIGHT_QUOTES:
                opens = _quote_opens(words, index, word in open_quotes)
                closes = not opens
                (open_quotes.add if opens else open_quotes.discard)(word)
            else:
                opens = word == "/" or _opener.fullmatch(word) is not None
                closes = word == "/" or _closer.fullmatch(word) is not None
            if word == "``":
                open_quotes.add("''")
            # The stop of an initial and a following stop would fuse into one token.
            fuses = previous.endswith((".", "…")) and word.startswith((".", "…"))
            yield bool(previous) and (index == 0 or fuses or not (closes or after_opener))
            previous, after_opener = word, opens


def _quote_opens(words: Sequence[str], index: int, is_open: bool) -> bool:
    """Quotations run over sentences and some never close, so the neighbours come first."""
    if index == len(words) - 1:
        return False
    if index == 0 or words[index - 1] == ":" or _opener.fullmatch(words[index - 1]):
        return True
    following = words[index + 1]
    return not is_open and (following in ("...", "…") or not _closer.fullmatch(following))
