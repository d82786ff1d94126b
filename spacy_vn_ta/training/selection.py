"""Which sentences of a large text are worth a slow teacher's time."""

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
_ORDINARY_ONE_IN = 12
_SEGMENTER_SPACING = re.compile(r" +(?=[,.;:!?)”](?: |$))|(?<=[(“]) +")


def select_passages(
    nlp: Language, lines: Iterable[str], held_out: SentenceIndex, max_words: int
) -> Iterator[str]:
    """Each line's sentences that bring a new name, and a few ordinary ones, up to `max_words`."""
    sightings: Counter[str] = Counter()
    seen: set[int] = set()
    n_words = 0
    for line in lines:
        if nlp.lang == "vi":
            line = _SEGMENTER_SPACING.sub("", line.replace("_", " "))
        if len(line) > nlp.max_length or held_out.found_in(line):
            continue
        chosen = []
        for sentence in split_sentences(nlp.make_doc(line)):
            text = sentence.text.strip()
            words, checksum = text.split(), zlib.crc32(text.encode())
            if len(words) not in _SENTENCE_WORDS or checksum in seen:
                continue
            names = _possible_names(words)
            is_new = any(sightings[name] < _ENOUGH_SIGHTINGS for name in names)
            if is_new or checksum % _ORDINARY_ONE_IN == 0:
                sightings.update(names)
                seen.add(checksum)
                chosen.append(text)
                n_words += len(words)
        if chosen:
            yield "\n".join(chosen)
        if n_words >= max_words:
            return


def _possible_names(words: list[str]) -> list[str]:
    """Capitalised runs after the first word, and every word of a script without capitals."""
    runs = groupby(words[1:], key=lambda word: word[0].isupper())
    names = [" ".join(run).rstrip(",.;:") for capitalised, run in runs if capitalised]
    return names + [word for word in words if word[0].isalpha() and word.lower() == word.upper()]
