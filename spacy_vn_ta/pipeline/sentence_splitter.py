"""`sentence_splitter`: our sentence rules, for pipelines without one of our recognisers."""

from spacy.tokens import Doc

from ..text.batch import TokenBatch


def split_into_sentences(doc: Doc) -> Doc:
    TokenBatch([doc]).mark_sentences()
    return doc
