"""`spacy_vn_ta.Sentences.v1`: a corpus of sentences or articles as short Examples."""

import random
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Literal

import numpy as np
from spacy.attrs import ENT_IOB, ENT_TYPE
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.training.corpus import walk_corpus

from ..pipeline.recognizer import training_error
from ..text.batch import IOB_INSIDE, TokenBatch
from ..text.docs import words_and_spaces, write_columns

# Text without sentence boundaries is cut at about this many tokens, outside entities.
_MAX_TOKENS = 250

Tokens = Literal["tokenizer", "gold", "both"]


def create_sentence_reader(
    path: str | list[str] | None, tokens: Tokens = "tokenizer", passage_length: int = 0
) -> Callable[[Language], list[Example]]:
    """path: a .spacy file or a folder of them, or a list of either.
    tokens: the pipeline's tokenizer's, the corpus's own ("gold"), or an Example with each.
    passage_length: join sentences into passages of random length, up to this many tokens.
    """
    if path is None:
        raise training_error("No corpus was given: set --paths.train and --paths.dev.")
    paths = path if isinstance(path, list) else [path]

    # spaCy asks for the dev corpus again at every evaluation, and works on copies of it.
    @lru_cache(maxsize=1)
    def read(nlp: Language) -> list[Example]:
        docs = [doc for each in paths for doc in _read_doc_bins(nlp, Path(each))]
        return list(_make_examples(docs, tokens, passage_length, nlp))

    return read


def _read_doc_bins(nlp: Language, path: Path) -> Iterator[Doc]:
    files = walk_corpus(path, ".spacy") if path.exists() else []
    if not files:
        raise training_error(f"{path}: no .spacy corpus; make one with `spacy-vn-ta convert`")
    for file in files:
        yield from DocBin().from_disk(file).get_docs(nlp.vocab)


def _make_examples(
    docs: list[Doc], tokens: Tokens, passage_length: int, nlp: Language
) -> Iterator[Example]:
    lengths = random.Random(0)
    for doc, starts in zip(docs, TokenBatch(docs).sentence_starts(), strict=True):
        words, spaces = words_and_spaces(doc)
        pieces = [word + " " * space for word, space in zip(words, spaces, strict=True)]
        entities = doc.to_array([ENT_IOB, ENT_TYPE])
        edges = _cut_long([0, *starts, len(doc)], entities[:, 0])
        for start, end in pairwise(_join_short(edges, passage_length, lengths)):
            if start == end:
                continue
            reference = Doc(nlp.vocab, words[start:end], spaces[start:end])
            inputs = [] if tokens == "tokenizer" else [reference.copy()]
            if tokens != "gold":
                inputs.append(nlp.make_doc("".join(pieces[start:end])))
            write_columns(reference, [ENT_IOB, ENT_TYPE], entities[start:end])
            yield from (Example(predicted, reference) for predicted in inputs)


def _cut_long(edges: list[int], iob: np.ndarray) -> list[int]:
    cut = [0]
    for edge in edges[1:]:
        for token in range(cut[-1] + _MAX_TOKENS, edge):
            if token - cut[-1] >= _MAX_TOKENS and iob[token] != IOB_INSIDE:
                cut.append(token)
        cut.append(edge)
    return cut


def _join_short(edges: list[int], passage_length: int, lengths: random.Random) -> list[int]:
    joined, limit = [0], lengths.randint(0, passage_length)
    for edge, following in pairwise(edges[1:]):
        if following - joined[-1] > limit:
            joined.append(edge)
            limit = lengths.randint(0, passage_length)
    return [*joined, edges[-1]]
