"""Inconsistent annotation within and between corpora, found without a model."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from spacy.tokens import Doc

from .findings import KINDS, Finding, Variant
from .heads import find_head_cases, find_head_labels, find_head_ranges, index_heads
from .names import (
    find_case_conflicts,
    find_label_conflicts,
    find_unequal_mentions,
    index_names,
)
from .repeats import count_leaks, find_repeat_faults, index_repeats
from .words import Place, Words

# Nobody needs every place of the usual way, which can be a corpus's commonest word.
MAX_USUAL_LOCATIONS = 50


def audit_corpora(corpora: Mapping[str, Sequence[Doc]]) -> dict[str, Any]:
    """Audit the `doc.ents` of corpora by name, such as {"train": docs, "test": docs}.

    The result is what `audit --json` writes, with the findings best first.
    """
    words = Words(corpora)
    names, repeats = index_names(words), index_repeats(words)
    heads = index_heads(words, names)
    by_name = [
        *find_unequal_mentions(words, names),
        *find_label_conflicts(words, names),
        *find_case_conflicts(words, names),
    ]
    by_head = [
        *find_head_ranges(words, heads),
        *find_head_cases(words, heads),
        *find_head_labels(words, heads, names),
    ]
    findings = [*_without_echoes(by_name + by_head), *find_repeat_faults(words, repeats)]
    findings.sort(key=lambda finding: (-finding.score, finding.kind, finding.subject))

    leaks = count_leaks(words, repeats)
    sentences = Counter(sentence.corpus for sentence in words.sentences)
    entities = Counter(words.sentence(place).corpus for place, _ in words.entities)
    kinds = Counter(finding.kind for finding in findings)
    return {
        "corpora": {
            name: {
                "sentences": sentences[name],
                "entities": entities[name],
                "leaked": leaks[name, None],
                "also_in": {other: leaks[name, other] for other in corpora if other != name},
            }
            for name in corpora
        },
        "counts": {kind: kinds[kind] for kind in KINDS},
        "findings": [
            {
                "rank": rank,
                "kind": finding.kind,
                "subject": finding.subject,
                "score": round(finding.score, 3),
                "variants": [
                    _describe(words, variant, is_usual=index == 0)
                    for index, variant in enumerate(finding.variants)
                ],
            }
            for rank, finding in enumerate(findings, 1)
        ],
    }


def _without_echoes(findings: list[Finding]) -> list[Finding]:
    """Drop a finding if a higher one of its kind already shows its places as a conflict."""
    kept: list[Finding] = []
    shown_in: dict[tuple[str, Place], set[int]] = {}
    for finding in sorted(findings, key=lambda finding: -finding.score):
        places = [(finding.kind, place) for _, places in finding.variants for place in places]
        if not set.intersection(*(shown_in.setdefault(place, set()) for place in places)):
            for place in places:
                shown_in[place].add(len(kept))
            kept.append(finding)
    return kept


def _describe(words: Words, variant: Variant, is_usual: bool) -> dict[str, Any]:
    corpora = [words.sentence(place).corpus for place in variant.places]
    listed = variant.places
    if is_usual and len(listed) > MAX_USUAL_LOCATIONS:
        # One place for each name in each corpus, before a second for any.
        seen: Counter[tuple[str, str]] = Counter()
        turns = {}
        for place, corpus in zip(listed, corpora, strict=True):
            seen[corpus, words.key(place)] += 1
            turns[place] = seen[corpus, words.key(place)]
        listed = sorted(sorted(turns, key=turns.__getitem__)[:MAX_USUAL_LOCATIONS])
    return {
        "pattern": variant.pattern,
        "count": len(variant.places),
        "corpora": dict(Counter(corpora)),
        "locations": [words.describe(place) for place in listed],
    }
