"""`spacy_vn_ta.Sentences.v1`: a corpus as short Examples, whether it holds sentences or articles."""

import random
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from spacy.attrs import ENT_IOB, ENT_TYPE
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.training.corpus import walk_corpus

from ..files import InputError
from ..text.batch import IOB_INSIDE, TokenBatch, words_and_spaces

# Text without sentence boundaries is cut at about this many tokens, outside entities.
_MAX_TOKENS = 250


def create_sentence_reader(
    path: Path | None, gold_tokens: bool = False, passage_length: int = 0
) -> Callable[[Language], list[Example]]:
    """path: a .spacy file or a folder of them.
    gold_tokens: use the corpus's tokens, not the pipeline's tokenizer.
    passage_length: join sentences into passages of random length, up to this many tokens.
    """
    if path is None:
        raise ValueError("No corpus was given: set --paths.train and --paths.dev.")

    # spaCy asks for the dev corpus again at every evaluation, and works on copies of it.
    @lru_cache(maxsize=1)
    def read(nlp: Language) -> list[Example]:
        return list(_read_examples(Path(path), gold_tokens, passage_length, nlp))

    return read


def read_doc_bins(nlp: Language, path: Path) -> Iterator[Doc]:
    files = walk_corpus(path, ".spacy") if path.exists() else []
    if not files:
        raise InputError(path, "no .spacy corpus here; make one with `spacy-vn-ta convert`")
    for file in files:
        yield from DocBin().from_disk(file).get_docs(nlp.vocab)


def _read_examples(
    path: Path, gold_tokens: bool, passage_length: int, nlp: Language
) -> Iterator[Example]:
    docs = list(read_doc_bins(nlp, path))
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
            predicted = reference.copy() if gold_tokens else nlp.make_doc("".join(pieces[start:end]))
            reference.from_array([ENT_IOB, ENT_TYPE], entities[start:end])
            yield Example(predicted, reference)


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
