"""Cross-validation of `svm_ner`, on a corpus's own tokens."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import Any, NamedTuple

from spacy.tokens import Doc
from spacy.training import Example

from ..analysis.token_metrics import Tagged, TokenCounts
from ..pipeline.svm_ner import SVMEntityRecognizer
from ..text.keys import lookup_key
from ..text.tags import entities_to_tags
from ..vectors.table import VectorTable


class Text(NamedTuple):
    """An annotated Doc, a copy without entities to predict on, and its words' gold tags."""

    example: Example
    gold: Tagged


class Split(NamedTuple):
    train: list[Text]
    test: list[Text]


def prepare(docs: Iterable[Doc]) -> list[Text]:
    texts = []
    for doc in docs:
        bare = doc.copy()
        bare.set_ents([], default="missing")
        keys = [key for token in doc if (key := lookup_key(token.text))]
        tags = _word_tags(doc, [(span.start, span.end, span.label_) for span in doc.ents])
        texts.append(Text(Example(bare, doc), Tagged(keys, tags)))
    return texts


def make_folds(texts: Sequence[Text], n_folds: int, seed: int) -> list[Split]:
    """Whole texts go to a fold, and copies of a text to the same one."""
    distinct = list(dict.fromkeys(tuple(text.gold.keys) for text in texts))
    if len(distinct) < n_folds:
        raise ValueError(f"{n_folds} folds need as many different texts, not {len(distinct)}")
    Random(seed).shuffle(distinct)
    fold_of = {keys: index % n_folds for index, keys in enumerate(distinct)}
    folds = [Split([], []) for _ in range(n_folds)]
    for text in texts:
        own = fold_of[tuple(text.gold.keys)]
        for index, fold in enumerate(folds):
            (fold.test if index == own else fold.train).append(text)
    return folds


def evaluate(
    splits: Iterable[Split], table: VectorTable, *, window: int, cost: float
) -> dict[str, Any]:
    """Fit and test on each split, and pool the counts as `TokenCounts.summarize` gives them."""
    counts = TokenCounts()
    for train, test in splits:
        svm = SVMEntityRecognizer(train[0].example.predicted.vocab, window=window, cost=cost)
        svm.fit([text.example for text in train], table)
        docs = [text.example.predicted for text in test]
        found: list[list[tuple[int, int, str]]] = [[] for _ in docs]
        for doc_id, start, end, label, _ in svm.predict(docs).entities.rows():
            found[doc_id].append((start, end, label))
        predicted = map(_word_tags, docs, found)
        counts.add((text.gold for text in train), (text.gold for text in test), predicted)
    return counts.summarize()


def _word_tags(doc: Doc, entities: list[tuple[int, int, str]]) -> list[str]:
    """Tags for the tokens that are not blank."""
    tags = entities_to_tags(entities, len(doc))
    return [tag for token, tag in zip(doc, tags, strict=True) if lookup_key(token.text)]
