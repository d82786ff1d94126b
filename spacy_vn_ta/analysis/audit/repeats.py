"""Rules about sentences that occur more than once."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from os.path import commonprefix

from .findings import Finding, Variant, as_words, group_by_annotation, group_variants, support
from .words import Place, Words


def index_repeats(words: Words) -> list[list[Place]]:
    """The places of each repeated sentence, whatever its case, spelling and grouping into words."""
    sentences = defaultdict(list)
    for sentence in words.sentences:
        sentences[words.key(sentence.place)].append(sentence.place)
    return [places for places in sentences.values() if len(places) > 1]


def find_repeat_faults(words: Words, repeats: list[list[Place]]) -> Iterator[Finding]:
    def corpus(place: Place) -> str:
        return words.sentence(place).corpus

    for places in repeats:
        subject = as_words(words.form(places[0]))
        # "Yes." recurs by chance; a long sentence was copied.
        copied = support((places[0].end - places[0].start) / 4)
        if len(by_annotation := group_by_annotation(words, places)) > 1:
            yield Finding("duplicate", subject, 0.7 + 0.3 * copied, _differences(by_annotation))
        if len(by_corpus := group_variants(places, corpus, corpus)) > 1:
            harm = 0.8 if any(map(words.entities_at, places)) else 0.5
            yield Finding("leak", subject, harm * copied, by_corpus)


def count_leaks(words: Words, repeats: list[list[Place]]) -> Counter[tuple[str, str | None]]:
    """For each pair of corpora, the sentences of the first that the second (None: any) has too."""
    leaks: Counter[tuple[str, str | None]] = Counter()
    for places in repeats:
        counts = Counter(words.sentence(place).corpus for place in places)
        for corpus, count in counts.items() if len(counts) > 1 else ():
            leaks.update({(corpus, other): count for other in (None, *counts) if other != corpus})
    return leaks


def _differences(variants: list[Variant]) -> list[Variant]:
    """With patterns cut down to where they differ, which is hard to spot in a whole sentence."""
    patterns = [re.findall(r"\[[^][]*\]\s*|[^\s[]+\s*|.", pattern) for pattern, _ in variants]
    start = len(commonprefix(patterns))
    tail = len(commonprefix([pieces[start:][::-1] for pieces in patterns]))
    return [
        Variant("".join(pieces[max(start - 1, 0) : len(pieces) - tail + 1]).strip(), places)
        for pieces, (_, places) in zip(patterns, variants, strict=True)
    ]
