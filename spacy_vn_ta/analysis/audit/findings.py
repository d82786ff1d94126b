"""What the audit's rules return."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from itertools import accumulate
from typing import NamedTuple

from .words import Place, Words

KINDS = {
    "missing_label": "Labelled here, not there",
    "label": "Different labels",
    "range": "Different ranges",
    "capitalisation": "Capitalisation varies",
    "duplicate": "Same sentence, different labels",
    "leak": "Same sentence in several corpora",
}


class Variant(NamedTuple):
    """One way of treating the thing in question, and everywhere that it is so treated."""

    pattern: str
    places: list[Place]


class Finding(NamedTuple):
    """`score`, from 0 to 1, only ranks: it is no probability. The commonest variant is first."""

    kind: str
    subject: str
    score: float
    variants: list[Variant]


def group_variants(
    places: Iterable[Place], treatment: Callable[[Place], Hashable], name: Callable[[Place], str]
) -> list[Variant]:
    """Places with equal treatment form a variant, named after the first of them."""
    groups = defaultdict(list)
    for place in places:
        groups[treatment(place)].append(place)
    return commonest_first(Variant(name(group[0]), group) for group in groups.values())


def group_by_annotation(words: Words, places: Iterable[Place]) -> list[Variant]:
    """Places with the same text, by the entities on them."""

    def annotation(place: Place) -> tuple[tuple[int | None, int | None, str], ...]:
        # In characters, since the same syllables may form other words.
        lengths = (len(key) + 1 for key in words.keys[place.start : place.end])
        offsets = dict(enumerate(accumulate(lengths, initial=0), place.start))
        entities = words.entities_at(place)
        return tuple(
            (offsets.get(start), offsets.get(end), label) for (start, end), label in entities
        )

    return group_variants(sorted(places), annotation, words.marked)


def commonest_first(variants: Iterable[Variant]) -> list[Variant]:
    return sorted(variants, key=lambda variant: -len(variant.places))


def support(count: float) -> float:
    """How much to trust what was seen this often: a half for once, and never quite 1."""
    return count / (count + 1)


def agreement(variants: list[Variant]) -> float:
    """The commonest variant's share, shrunk when counts are small. Exceptions to it are suspect."""
    counts = [len(variant.places) for variant in variants]
    return counts[0] / (sum(counts) + 1)


def as_words(form: str) -> str:
    return form.replace("_", " ")
