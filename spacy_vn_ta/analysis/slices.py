"""Error rates among the kinds of name that the papers blame."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any

import regex
from spacy.tokens import Doc, Token

from ..text.keys import lookup_key
from ..text.tokenizer import split_tokens
from .classify import CORRECT, Entity, Verdict, classify
from .joined import JoinedDocs
from .outcome import Outcome

Test = Callable[[Entity], bool]

_LONG_NAME = 5
_has_letter = regex.compile(r"[\p{L}\p{N}]").search
_NAME_PATTERNS = {
    # A word of two or more capitals, an initial with its stop, or a lone capital.
    "all capitals or abbreviation": r"(?<!\p{L})(?:\p{Lu}{2,}(?!\p{L})|\p{Lu}\p{Ll}?\.)|^\p{Lu}$",
    "all lower case": r"^[^\p{Lu}\p{Tamil}\p{Ll}]*+\p{Ll}[^\p{Lu}\p{Tamil}]*+$",
    "with an apostrophe": r"\p{L}['’]\p{L}",
    # The accusative is left out: too many bare names end as it does.
    "with a Tamil case suffix": "(?:ில்|ின்|க்கு|ிற்கு|ிடம்|ால்|ுடன்|ோடு|ிருந்து)$",
}


def slice_rates(
    outcome: Outcome,
    train: Iterable[Doc] | None = None,
    has_vector: Callable[[Token], bool] | None = None,
) -> dict[str, dict[str, Any]]:
    """For each slice with any entity in it, and each side: the errors in it and outside it."""
    reference = outcome.reference
    tests: dict[str, Test] = {}
    if train is not None:
        tests |= _training_tests(reference, JoinedDocs(train))
    if has_vector is not None:
        tests["with a word that has no vector"] = _lacking_vectors(outcome, has_vector).__contains__
    tests["first in the sentence"] = partial(_starts_sentence, reference)
    tests |= dict(_form_tests(reference))
    rates = {
        name: {"gold": _rates(outcome.gold, test), "predicted": _rates(outcome.predicted, test)}
        for name, test in tests.items()
    }
    return {name: sides for name, sides in rates.items() if any(s["count"] for s in sides.values())}


def _rates(verdicts: Sequence[Verdict], test: Test) -> dict[str, Any]:
    inside = [verdict.type != CORRECT for verdict in verdicts if test(verdict.entity)]
    others = len(verdicts) - len(inside)
    other_errors = sum(verdict.type != CORRECT for verdict in verdicts) - sum(inside)
    return {
        "count": len(inside),
        "errors": sum(inside),
        "error_rate": sum(inside) / len(inside) if inside else None,
        "error_rate_of_rest": other_errors / others if others else None,
    }


def _training_tests(reference: JoinedDocs, train: JoinedDocs) -> dict[str, Test]:
    @cache
    def keys(text: str) -> tuple[str, ...]:
        # Our own tokens, so that corpora of words and of syllables agree.
        return tuple(filter(None, map(lookup_key, split_tokens(text))))

    def name(entity: Entity, side: JoinedDocs = reference) -> tuple[str, ...]:
        return keys(side.text[entity.start : entity.end])

    labelled = {(name(entity, train), entity.label) for entity in train.entities}
    names = {known for known, _ in labelled}
    words = {key for chunk in set(train.text.split()) for key in keys(chunk)}
    return {
        "unseen in training": lambda entity: name(entity) not in names,
        "with a word unseen in training": lambda entity: not words.issuperset(name(entity)),
        "seen only under another label": lambda entity: (
            name(entity) in names and (name(entity), entity.label) not in labelled
        ),
    }


def _lacking_vectors(outcome: Outcome, has_vector: Callable[[Token], bool]) -> set[Entity]:
    """Judged on the system's own tokens, which are what it looked up."""
    output = outcome.output
    words = [
        Entity(shift + token.idx, shift + token.idx + len(token), "")
        for doc, shift in zip(output.docs, output.doc_starts, strict=False)
        for token in doc
        if not has_vector(token) and _has_letter(token.text)
    ]
    entities = [verdict.entity for verdict in (*outcome.gold, *outcome.predicted)]
    verdicts, _ = classify(entities, outcome.alignment.place(words))
    return {verdict.entity for verdict in verdicts if verdict.overlaps}


def _starts_sentence(reference: JoinedDocs, entity: Entity) -> bool:
    """Opening quotes and dashes do not count as words."""
    first = reference.sentence_starts[reference.sentence_index(entity.start)]
    return not _has_letter(reference.text, first, entity.start)


def _form_tests(reference: JoinedDocs) -> Iterator[tuple[str, Test]]:
    @cache
    def name(entity: Entity) -> str:
        return unicodedata.normalize("NFC", reference.text[entity.start : entity.end])

    def matches(pattern: regex.Pattern[str], entity: Entity) -> bool:
        return pattern.search(name(entity)) is not None

    def has_length(length: int, entity: Entity) -> bool:
        return min(len(name(entity).replace("_", " ").split()), _LONG_NAME) == length

    for title, pattern in _NAME_PATTERNS.items():
        yield title, partial(matches, regex.compile(pattern))
    for length in range(1, _LONG_NAME + 1):
        yield f"length {length}{'+' if length == _LONG_NAME else ''}", partial(has_length, length)
