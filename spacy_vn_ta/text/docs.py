"""Reading, copying and grouping Docs without visiting each Token object, which is slow."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from typing import Any, TypeVar

import numpy as np
from spacy.attrs import ORTH, SPACY
from spacy.tokens import Doc
from spacy.vocab import Vocab

Item = TypeVar("Item", bound=Sized)


def words_and_spaces(doc: Doc) -> tuple[list[str], list[bool]]:
    """What `Doc` takes to build the same tokens."""
    orths, spaces = doc.to_array([ORTH, SPACY]).T
    return list(map(doc.vocab.strings.__getitem__, orths.tolist())), (spaces != 0).tolist()


def read_columns(docs: Sequence[Doc], attributes: list[Any]) -> np.ndarray:
    """(attributes, tokens), for two or more attributes of the Docs laid end to end."""
    tables = [doc.to_array(attributes) for doc in docs]
    return np.concatenate(tables or [np.zeros((0, len(attributes)), np.uint64)]).T


def write_columns(doc: Doc, attributes: list[Any], table: Any) -> Doc:
    """table: (tokens, attributes), as from `Doc.to_array`."""
    return doc.from_array(attributes, table) if len(doc) else doc


def distinct_texts(docs: Sequence[Doc], ids: np.ndarray, attribute: int) -> list[str]:
    """The strings behind values of a token attribute, even if the Docs' vocabularies differ."""
    stores = {doc.vocab.strings for doc in docs}
    if len(stores) == 1:
        return list(map(stores.pop().__getitem__, ids.tolist()))
    texts = {i: doc.vocab.strings[i] for doc in docs for i in doc.to_array(attribute).tolist()}
    return [texts[i] for i in ids.tolist()]


def copy_tokens(
    doc: Doc, kept: list[Any], respell: Callable[[str], str] = str, vocab: Vocab | None = None
) -> Doc:
    """Respelt token by token, so that entities keep their tokens whatever happens to lengths."""
    words, spaces = words_and_spaces(doc)
    words = [respell(word) or word for word in words]
    copy = Doc(doc.vocab if vocab is None else vocab, words, spaces)
    return write_columns(copy, kept, doc.to_array(kept))


def group_by_tokens(items: Iterable[Item], tokens: int, most: int = 0) -> Iterator[list[Item]]:
    """Groups that close once they have this many tokens, or `most` items."""
    group: list[Item] = []
    n_tokens = 0
    for item in items:
        group.append(item)
        n_tokens += len(item)
        if n_tokens >= tokens or len(group) == most:
            yield group
            group, n_tokens = [], 0
    if group:
        yield group
