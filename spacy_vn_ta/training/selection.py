"""Which sentences of a large text are worth a slow teacher's time."""

import random
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from spacy.language import Language

from ..text.batch import split_sentences
from ..text.overlap import SentenceIndex

# A name teaches little more once it has been labelled this often.
_ENOUGH_SIGHTINGS = 3
_SENTENCE_WORDS = range(4, 121)
# Other sentences are sampled, those with a name more often.
_ONE_IN_WITH_NAMES, _ONE_IN_WITHOUT = 4, 12
# Lines are drawn at random from this many times the text that is wanted.
_POOL_FACTOR = 30
_SEGMENTER_SPACING = re.compile(r" +(?=[,.;:!?)”](?: |$))|(?<=[(“]) +")


def select_passages(
    nlp: Language, lines: Iterable[str], held_out: SentenceIndex, max_words: int
) -> Iterator[str]:
    """Each line's sentences that bring a new name, and a few ordinary ones, up to `max_words`."""
    sightings: Counter[str] = Counter()
    seen: set[int] = set()
    n_words = 0
    for line in _shuffled(lines, max_words * _POOL_FACTOR):
        if nlp.lang == "vi":
            line = _SEGMENTER_SPACING.sub("", line.replace("_", " "))
        if len(line) > nlp.max_length or held_out.found_in(line):
            continue
        chosen = []
        for sentence in split_sentences(nlp.make_doc(line)):
            text = sentence.text.strip()
            words, checksum = text.split(), zlib.crc32(text.encode())
            if not _is_prose(words) or checksum in seen:
                continue
            names = _possible_names(words)
            # Foreign names are endless, and would crowd out the language's own.
            is_new = any(sightings[n] < _ENOUGH_SIGHTINGS and not n.isascii() for n in names)
            if is_new or checksum % (_ONE_IN_WITH_NAMES if names else _ONE_IN_WITHOUT) == 0:
                sightings.update(names)
                seen.add(checksum)
                chosen.append(text)
                n_words += len(words)
        if chosen:
            yield "\n".join(chosen)
        if n_words >= max_words:
            return


def _shuffled(lines: Iterable[str], max_words: int) -> list[str]:
    """A file in order of date or title would otherwise give a narrow sample."""
    pool = []
    for line in lines:
        pool.append(line)
        if (max_words := max_words - line.count(" ") - 1) <= 0:
            break
    random.Random(0).shuffle(pool)
    return pool


def _is_prose(words: list[str]) -> bool:
    """As against lists, tables and references."""
    plain = sum(word[0].isalpha() and not word[0].isupper() for word in words)
    return len(words) in _SENTENCE_WORDS and plain > 0.45 * len(words)


def _possible_names(words: list[str]) -> list[str]:
    """Capitalised runs after the first word, and every word of a script without capitals."""
    runs = groupby(words[1:], key=lambda word: word[0].isupper())
    names = [" ".join(run).rstrip(",.;:") for capitalised, run in runs if capitalised]
    return names + [word for word in words if word[0].isalpha() and word.lower() == word.upper()]
