"""Plant faults in a copy of a corpus, and count those that `audit` finds.

python benchmarks/planted_faults.py corpus/vlsp2016/*.spacy --lang vi

Each fault goes on an entity drawn evenly from those that the audit does not already suspect.
It is found if a finding of the right kind lists it in a variant that is not the sole commonest.
"""

import random
from collections import Counter, defaultdict
from itertools import cycle
from pathlib import Path

import typer
from spacy.tokens import Doc, Span

from spacy_vn_ta.analysis.audit import audit_corpora
from spacy_vn_ta.corpora import read_docs
from spacy_vn_ta.text.keys import lookup_key


def suspects(corpora: dict[str, list[Doc]]) -> dict[tuple[str, int], list[tuple[int, int, str]]]:
    """For each Doc, the character ranges that the audit points at, and as what kind of fault."""
    found = defaultdict(list)
    for finding in audit_corpora(corpora)["findings"]:
        usual, second, *others = finding["variants"]
        tied = [usual] if usual["count"] == second["count"] else []
        for variant in [*tied, second, *others] if finding["kind"] != "leak" else ():
            for at in variant["locations"]:
                found[at["corpus"], at["doc"]].append((at["start"], at["end"], finding["kind"]))
    return found


def kinds_at(ranges: list[tuple[int, int, str]], entity: Span) -> set[str]:
    return {
        kind for start, end, kind in ranges if start < entity.end_char and entity.start_char < end
    }


def plant(kind: str, doc: Doc, entity: Span, labels: list[str], rng: random.Random) -> Doc | None:
    """A copy of the Doc with this fault on this entity, if it can have one. Offsets are kept."""
    start, end, label = entity.start, entity.end, entity.label_
    words = [token.text for token in doc]
    sentence = doc[start].sent if doc.has_annotation("SENT_START") else doc[:]
    if kind == "label":
        label = rng.choice([other for other in labels if other != label])
    elif kind == "range":
        ranges = [(start - 1, end), (start, end + 1), (start + 1, end), (start, end - 1)]
        start, end = rng.choice(ranges)
        if not sentence.start <= start < end <= sentence.end:
            return None
        added = [token for token in doc[start:end] if not entity.start <= token.i < entity.end]
        if any(token.ent_type or token.is_space for token in added):
            return None
    elif kind == "capitalisation":
        words[start] = words[start][0].swapcase() + words[start][1:]
        if words[start] == doc[start].text or sentence.start == start:
            return None
    spaces = [bool(token.whitespace_) for token in doc]
    sentence_starts = [token.is_sent_start for token in doc]
    copy = Doc(doc.vocab, words, spaces, sent_starts=sentence_starts, user_data=doc.user_data)
    ents = [(e.start, e.end, e.label_) for e in doc.ents if e.start != entity.start]
    ents += [] if kind == "missing_label" else [(start, end, label)]
    copy.ents = [Span(copy, *fields) for fields in ents]
    return copy


def main(paths: list[Path], lang: str = typer.Option(), faults: int = 200, seed: int = 0) -> None:
    corpora = {str(path): read_docs(path, lang) for path in paths}
    entities = [
        (name, index, entity)
        for name, docs in corpora.items()
        for index, doc in enumerate(docs)
        for entity in doc.ents
    ]
    mentions = Counter(lookup_key(entity.text) for _, _, entity in entities)
    labels = sorted({entity.label_ for _, _, entity in entities})
    kinds = ["missing_label", "range"]
    kinds += ["label"] * (len(labels) > 1) + ["capitalisation"] * (lang == "vi")
    rng, before = random.Random(seed), suspects(corpora)
    rng.shuffle(entities)

    planted, touched, turns = [], set(), cycle(kinds)
    kind = next(turns)
    for name, index, entity in entities:
        # Faults stay apart, so that none hides or betrays another.
        near = {(name, index, token) for token in range(entity.start - 2, entity.end + 2)}
        if len(planted) == faults or near & touched or kinds_at(before[name, index], entity):
            continue
        if (copy := plant(kind, corpora[name][index], entity, labels, rng)) is not None:
            corpora[name][index] = copy
            planted.append((kind, name, index, entity))
            touched |= near
            kind = next(turns)

    after = suspects(corpora)
    rows = {row: [] for row in [*kinds, "all", "name seen elsewhere", "name seen once"]}
    for kind, name, index, entity in planted:
        seen = "name seen once" if mentions[lookup_key(entity.text)] == 1 else "name seen elsewhere"
        for row in kind, "all", seen:
            rows[row].append(kind in kinds_at(after[name, index], entity))
    for row, found in rows.items():
        print(f"{row:20} {sum(found):4} of {len(found)} found")


if __name__ == "__main__":
    typer.run(main)
