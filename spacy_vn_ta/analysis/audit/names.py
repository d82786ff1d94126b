"""Rules that compare the mentions of one name."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from .findings import (
    Finding,
    Variant,
    agreement,
    as_words,
    group_by_annotation,
    group_variants,
    support,
)
from .words import Place, Words

# Longer entities are compared with each other but not searched for, which keeps the search linear.
_MAX_SEARCHED_SYLLABLES = 30


def index_names(words: Words) -> dict[str, list[Place]]:
    """Where each name is an entity."""
    names = defaultdict(list)
    for place, _ in words.entities:
        names[words.key(place)].append(place)
    return dict(names)


def find_unequal_mentions(words: Words, names: dict[str, list[Place]]) -> Iterator[Finding]:
    """Names that elsewhere have no label, or lie partly in an entity."""
    known = _index_stems(words, names) | names
    unlabelled, cut = defaultdict(list), defaultdict(list)
    free = []
    for name, place in _other_mentions(words, known):
        if not words.entities_at(place):
            free.append((name, place))
        elif name in names:
            cut[name].append(place)
    # Of names within each other the longest is reported, unless its range is itself the exception.
    covered = 0
    for name, place in free:
        is_usual = len(known[name]) >= len(cut.get(name, ()))
        if is_usual and place.end > covered and not _is_part_of_a_longer_name(words, place):
            unlabelled[name].append(place)
            covered = place.end

    for kind, others in ("missing_label", unlabelled), ("range", cut):
        for name, places in others.items():
            # Its other labels are a finding of their own.
            labelled = group_by_annotation(words, known[name])[0].places
            variants = group_by_annotation(words, labelled + places)
            if kind == "range":
                score = (0.65 + 0.3 * agreement(variants)) * _sameness(words, labelled, places)
            elif len(labelled) < len(places):
                score = 0.7 * agreement(variants) * _distinctness(words, labelled[0])
            else:
                score = agreement(variants) ** 0.5 * _distinctness(words, labelled[0])
            yield Finding(kind, as_words(words.form(labelled[0])), score, variants)


def find_label_conflicts(words: Words, names: dict[str, list[Place]]) -> Iterator[Finding]:
    for places in names.values():
        # "Mỹ" and "mỹ", or "AN" and "An", are different names.
        for alike in group_variants(places, lambda place: _shape(words.form(place)), words.form):
            if len({words.label(place) for place in alike.places}) > 1:
                variants = group_by_annotation(words, alike.places)
                score = agreement(variants) ** 0.5 * _distinctness(words, alike.places[0])
                # A person and a place often share a name, but seldom a context too.
                score *= 0.5 + 0.5 * _shared_context(words, variants)
                yield Finding("label", as_words(alike.pattern), score, variants)


def find_case_conflicts(words: Words, names: dict[str, list[Place]]) -> Iterator[Finding]:
    """One name under one label, capitalised in several ways. Headlines in capitals are let be."""

    def spelling(place: Place) -> str:
        return as_words(words.form(place))

    for places in names.values():
        by_label = defaultdict(list)
        for place in places if len(places) > 1 else ():
            if not words.is_opening(place.start) and not words.form(place).isupper():
                by_label[words.label(place)].append(place)
        for alike in by_label.values():
            if len({spelling(place) for place in alike}) > 1:
                variants = group_variants(alike, spelling, words.marked)
                subject = spelling(variants[0].places[0])
                yield Finding("capitalisation", subject, 0.4 + 0.3 * agreement(variants), variants)


def _index_stems(words: Words, names: dict[str, list[Place]]) -> dict[str, list[Place]]:
    """Names in their own right that come before another: "Sở Y tế" in "Sở Y tế Bến Tre"."""
    stems = defaultdict(list)
    for (start, end), _ in words.entities:
        for cut in range(start + 2, end if end - start <= _MAX_SEARCHED_SYLLABLES else 0):
            stem = Place(start, cut)
            if _shape(words.form(stem)) == "inner" and words.key(Place(cut, end)) in names:
                stems[words.key(stem)].append(stem)
    return stems


def _sameness(words: Words, labelled: list[Place], others: list[Place]) -> float:
    """How sure it is that some of the other places hold the same name, and not just its letters."""
    forms = set(map(words.form, labelled))

    def sameness(place: Place) -> float:
        # As "Bác Hồ" is in "bác [Hồ Thế]".
        crosses = words.widen(place) != place
        respelt = words.form(place) not in forms and not words.is_opening(place.start)
        return (0.6 if crosses else 1) * (0.85 if respelt else 1)

    return max(map(sameness, others))


def _other_mentions(words: Words, names: dict[str, list[Place]]) -> Iterator[tuple[str, Place]]:
    """Where a name is written as a name but is no entity, nor part of one. Longest first."""
    shapes = {
        name: {_shape(words.form(place)) for place in places} for name, places in names.items()
    }
    prefixes: set[str] = set()
    for name in names:
        syllables = name.split("_")
        if len(syllables) <= _MAX_SEARCHED_SYLLABLES:
            prefixes.update("_".join(syllables[: n + 1]) for n in range(len(syllables)))

    keys, owners = words.keys, words.owners
    for sentence in words.sentences:
        first, last = sentence.place
        for start in (start for start in range(first, last) if keys[start] in prefixes):
            owner, name, end, found = owners[start], keys[start], start + 1, []
            while name in prefixes:
                if name in names and not (owner and end <= owner.place.end):
                    found.append((name, Place(start, end)))
                if end == last:
                    break
                name, end = f"{name}_{keys[end]}", end + 1
            for name, place in reversed(found):
                shape = _shape(words.form(place))
                by_position = shape == "initial" and words.is_opening(start)
                if shape in shapes[name] and not (
                    by_position and words.is_common(place) and not words.entities_at(place)
                ):
                    yield name, place


def _shape(form: str) -> str:
    if form == form.lower():
        return "none"
    if form[1:] == form[1:].lower():
        return "initial"
    return "upper" if form.isupper() else "inner"


def _is_part_of_a_longer_name(words: Words, place: Place) -> bool:
    """As "Hà Nội" is of the newspaper "Hà Nội Mới"."""
    before, after = Place(place.start - 1, place.start), Place(place.end, place.end + 1)
    if words.is_free(after, place) and words.forms[after.start][0].isupper():
        return words.forms[place.end - 1].rpartition("_")[2][0].isupper()
    return (
        words.is_free(before, place)
        and not words.is_opening(before.start)
        and words.forms[before.start].rpartition("_")[2].istitle()
    )


def _distinctness(words: Words, place: Place) -> float:
    """How unlikely these words are to mean something else in another place."""
    form = words.form(place)
    syllables = form.count("_") + 1
    if form.lower() == form.upper():
        # No capitals to go by, but a long Tamil word is as telling as two syllables.
        return 0.5 if not form.strip("0123456789_.,-/") else min(0.95, 0.5 + 0.03 * len(form))
    if syllables == 1:
        return 0.5 if words.is_common(place) else 0.85
    return 0.95 if syllables == 2 else 1.0


def _shared_context(words: Words, variants: list[Variant]) -> float:
    """How well the best of the exceptions matches the usual label's word before and document."""

    def context(place: Place) -> tuple[str, int]:
        sentence = words.sentence(place)
        before = words.keys[place.start - 1] if place.start > sentence.place.start else ""
        return before, id(sentence.doc)

    usual = [context(place) for place in variants[0].places]
    befores, docs = Counter(before for before, _ in usual), {doc for _, doc in usual}
    return max(
        0.6 * support(befores[before]) * (len(before) > 1) + 0.4 * (doc in docs)
        for variant in variants[1:]
        for before, doc in map(context, variant.places)
    )
