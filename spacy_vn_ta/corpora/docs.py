"""Records to Docs. The only part of this package that needs spaCy."""

from collections.abc import Iterable
from pathlib import Path

from spacy.tokens import Doc, DocBin, Span
from spacy.util import get_lang_class
from spacy.vocab import Vocab, create_vocab

from ..files import InputError
from .records import Record
from .tokens import token_ranges

NESTED = "nested"


def make_vocab(lang: str) -> Vocab:
    return create_vocab(lang, get_lang_class(lang).Defaults)


def record_to_doc(record: Record, vocab: Vocab) -> Doc:
    words: list[str] = []
    spaces: list[bool] = []
    first_token: dict[int, int] = {}
    end_token: dict[int, int] = {}
    text, position = record.text, 0
    for start, end in [*token_ranges(record), (len(text), len(text))]:
        # As spaCy's tokenizer has it: a token owns one space, and further whitespace is a token.
        gap = text[position:start]
        if words and gap.startswith(" "):
            spaces[-1], gap = True, gap[1:]
        for word in filter(None, (gap, text[start:end])):
            words.append(word)
            spaces.append(False)
        if end > start:
            first_token[start], end_token[end] = len(words) - 1, len(words)
        position = end

    sent_starts: list[bool | int | None] | None = None
    if record.sentences:
        starts = {0, *(first_token[sentence.start] for sentence in record.sentences[1:])}
        sent_starts = [index in starts for index in range(len(words))]
    doc = Doc(vocab, words=words, spaces=spaces, sent_starts=sent_starts)
    outer, inner = record.layers()
    spans = [Span(doc, first_token[e.start], end_token[e.end], e.label) for e in outer + inner]
    doc.set_ents(spans[: len(outer)])
    if inner:
        doc.spans[NESTED] = sorted(spans, key=lambda span: (span.start, -span.end))
    doc.user_data["source"] = Path(record.place.file).name
    doc.user_data["lines"] = [sentence.line for sentence in record.sentences] or [record.place.line]
    for entity in inner + outer:
        if entity.score is not None:
            doc.user_data["._.", "score", entity.start, entity.end] = entity.score
    return doc


def read_docbin(path: Path, vocab: Vocab) -> list[Doc]:
    try:
        return list(DocBin(store_user_data=True).from_disk(path).get_docs(vocab))
    except OSError as error:
        raise InputError(path, error.strerror or str(error)) from error
    except Exception as error:  # Damage can surface in zlib, msgpack, numpy or spaCy.
        raise InputError(path, "not a spaCy DocBin, or a damaged one") from error


def write_docbin(records: Iterable[Record], path: Path, lang: str) -> None:
    vocab = make_vocab(lang)
    docs = (record_to_doc(record, vocab) for record in records)
    DocBin(docs=docs, store_user_data=True).to_disk(path)
