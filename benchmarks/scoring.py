"""Strict F1 of any tagger on a converted corpus, from raw text."""

from collections.abc import Callable, Iterable
from pathlib import Path

import spacy
from spacy.tokens import Doc
from spacy.training import Example

from spacy_vn_ta.corpora import read_docs
from spacy_vn_ta.pipeline.scorer import score_entities
from spacy_vn_ta.training.reader import create_sentence_reader

Tagger = Callable[[list[str]], Iterable[Doc]]


def score(tag: Tagger, gold: list[Doc], labels: dict[str, str] | None = None) -> float:
    """labels: the only ones to score, each with the name that both sides give it."""
    predicted = list(tag([doc.text for doc in gold]))
    if labels:
        gold = [doc.copy() for doc in gold]
        for doc in gold + predicted:
            doc.ents = [(labels[e.label_], e.start, e.end) for e in doc.ents if e.label_ in labels]
    return 100 * score_entities(map(Example, predicted, gold))["ents_f"]


def test_docs(corpus: str, lang: str) -> list[Doc]:
    return read_docs(f"corpus/{corpus}/test.spacy", lang)


def test_sentences(corpus: str) -> list[Doc]:
    nlp = spacy.blank("xx")
    examples = create_sentence_reader(f"corpus/{corpus}/test.spacy", tokens="gold")(nlp)
    return [example.reference for example in examples]


def score_on_gold_tokens(pipeline: Path, corpus: str) -> float:
    nlp = spacy.load(pipeline)
    examples = create_sentence_reader(f"corpus/{corpus}/test.spacy", tokens="gold")(nlp)
    return 100 * nlp.evaluate(examples)["ents_f"]
