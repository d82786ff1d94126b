"""Rules about head words, such as "village" or "company", across all the names that take them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from .findings import (
    Finding,
    Variant,
    agreement,
    as_words,
    commonest_first,
    group_variants,
    support,
)
from .words import Place, Words

# In tokens: "thành phố" is two in a corpus of syllables.
_MAX_HEAD_LENGTH = 3


@dataclass
class Head:
    """A word at one end of the entities of one label.

    Each use maps the place of the head and its name together to that of the head alone.
    """

    label: str
    leads: bool
    inside: dict[Place, Place] = field(default_factory=dict)
    outside: dict[Place, Place] = field(default_factory=dict)

    def pattern(self, word: str, inside: bool) -> str:
        if inside:
            return f"[{word} …|{self.label}]" if self.leads else f"[… {word}|{self.label}]"
        return f"{word} […|{self.label}]" if self.leads else f"[…|{self.label}] {word}"


def index_heads(words: Words, names: dict[str, list[Place]]) -> list[Head]:
    """Every word that begins or ends a longer entity, and where it stands just outside one."""
    heads: dict[tuple[str, str, bool], Head] = {}
    for place, label in words.entities:
        for leads, head in _ends(words, place, names):
            key = words.key(head), label, leads
            heads.setdefault(key, Head(label, leads)).inside[place] = head

    for place, label in words.entities:
        start, end = place
        before = (Place(start - n, start) for n in range(_MAX_HEAD_LENGTH, 0, -1) if n <= start)
        for leads, candidates in (True, before), (False, [Place(end, end + 1)]):
            for head in candidates:
                known = heads.get((words.key(head), label, leads))
                if known and words.is_free(head, place):
                    known.outside[Place(min(start, head.start), max(end, head.end))] = head
                    break
    return list(heads.values())


def find_head_ranges(words: Words, heads: list[Head]) -> Iterator[Finding]:
    """`[làng Atâu]` against `làng [Hàn Quốc]`."""
    for head in (head for head in heads if head.outside):
        uses = head.inside, head.outside
        fewer_names = min(len({words.key(place) for place in use}) for use in uses)
        inner, outer = (Counter(map(words.form, use.values())) for use in uses)
        # "Hồ" that begins a name need not be the word "hồ" before one.
        same_case = bool(_spellings(words, head.inside) & _spellings(words, head.outside))
        if not same_case and fewer_names < 2 and not _share_a_name(words, head):
            continue
        word = as_words(inner.most_common(1)[0][0])
        variants = commonest_first(
            [
                Variant(head.pattern(word, True), list(head.inside)),
                Variant(head.pattern(as_words(outer.most_common(1)[0][0]), False), [*head.outside]),
            ]
        )
        score = _conflict(variants, fewer_names) * (1 if same_case else 0.7)
        if not any(character.isalpha() for character in word):
            score *= 0.6
        yield Finding("range", word, score, variants)


def find_head_cases(words: Words, heads: list[Head]) -> Iterator[Finding]:
    """`[Công ty Inmasco]` against `công ty [Yeon Young]`, away from the start of a sentence."""
    for head in (head for head in heads if head.leads):
        spelt = defaultdict(list)
        for place, word in sorted((head.inside | head.outside).items()):
            if not words.is_opening(word.start) and not words.form(word).isupper():
                spelt[as_words(words.form(word))].append(place)
        variants = commonest_first(Variant(f"{word} …", places) for word, places in spelt.items())
        if len(variants) < 2 or len({words.key(place) for place in head.inside}) < 2:
            continue
        fewer_names = min(len(set(map(words.key, places))) for _, places in variants[:2])
        lower_inside = any(words.form(word).islower() for word in head.inside.values())
        if lower_inside or fewer_names > 1:
            subject = f"{variants[0].pattern[:-2]} ({head.label})"
            score = _conflict(variants, fewer_names) * (0.95 if lower_inside else 0.6)
            yield Finding("capitalisation", subject, score, variants)


def find_head_labels(
    words: Words, heads: list[Head], names: dict[str, list[Place]]
) -> Iterator[Finding]:
    """`[người Việt|MISC]` against `dân [Việt|LOC]`.

    That is, a name that mostly has a common word before it in the entity, but here and there
    leaves one out and takes another label. "Huế" is not such a name, for all its universities.
    """
    headed: dict[str, list[Place]] = defaultdict(list)
    for head in (head for head in heads if head.leads):
        for place, word in head.inside.items():
            if words.form(word).islower():
                headed[words.key(Place(word.end, place.end))].append(place)

    for name, places in headed.items():
        usual, count = Counter(map(words.label, places)).most_common(1)[0]
        bare = []
        for place in names.get(name, ()):
            before = Place(place.start - 1, place.start)
            after_a_word = words.is_free(before, place) and words.form(before).islower()
            if after_a_word and words.label(place) != usual:
                bare.append(Place(before.start, place.end))
        # Under the label that it most often has when bare; others are namesakes.
        for other in group_variants(bare, words.label, words.label)[:1]:
            if count > max(len(other.places), 2):
                places = [place for place in places if words.label(place) == usual]
                variants = commonest_first(
                    group_variants(places, words.key, words.marked)[:1]
                    + group_variants(other.places, words.key, words.marked)
                )
                score = 0.85 * count / (count + len(other.places) + 1)
                yield Finding("label", as_words(words.form(names[name][0])), score, variants)


def _conflict(variants: list[Variant], fewer_names: int) -> float:
    """High if both ways are habits, or if one is the rule and the other a slip."""
    return max(support(fewer_names), 0.8 * agreement(variants))


def _ends(
    words: Words, place: Place, names: dict[str, list[Place]]
) -> Iterator[tuple[bool, Place]]:
    """What could be a head at the start of an entity, and at its end."""
    start, end = place
    if end - start < 2:
        return
    # The head runs up to the name proper; in text without capitals it is one word.
    rests = range(start + 1, min(start + _MAX_HEAD_LENGTH + 1, end))
    rest = next((word for word in rests if not words.forms[word][0].islower()), start + 1)
    yield True, Place(start, rest)
    if words.forms[end - 1][0].isupper() or words.key(Place(start, end - 1)) in names:
        yield False, Place(end - 1, end)


def _spellings(words: Words, uses: dict[Place, Place]) -> set[str]:
    """The head's forms, but for those whose capital may be only that of a sentence."""
    return {
        words.form(word)
        for word in uses.values()
        if not (
            words.is_opening(word.start)
            and words.is_common(word)
            and words.form(word) != words.key(word)
        )
    }


def _share_a_name(words: Words, head: Head) -> bool:
    return not set(map(words.key, head.inside)).isdisjoint(map(words.key, head.outside))
