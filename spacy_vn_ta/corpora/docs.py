"""Records to Docs and back, and the outputs that are written from Docs."""

from collections.abc import Iterable
from itertools import chain, repeat
from pathlib import Path
from typing import Any

from spacy.tokens import Doc, DocBin, Span
from spacy.util import get_lang_class
from spacy.vocab import Vocab, create_vocab

from ..files import InputError
from ..text.batch import split_sentences
from ..text.tags import entities_to_tags
from .columns import DOCUMENT_MARK
from .records import Entity, Ledger, Place, Record
from .standoff import add_entity, add_sentences
from .tokens import token_ranges

NESTED = "nested"
_ATTRIBUTES = ("ORTH", "SENT_START", "ENT_IOB", "ENT_TYPE")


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
    doc.user_data["lines"] = tuple(s.line for s in record.sentences) or (record.place.line,)
    for entity in inner + outer:
        if entity.score is not None:
            doc.user_data[_score_key(entity.start, entity.end)] = entity.score
    return doc


def doc_to_record(doc: Doc, place: Place, ledger: Ledger) -> Record:
    """The place stands in for a Doc that does not say where it came from."""
    lines = doc.user_data.get("lines") or [place.line]
    place = Place(doc.user_data.get("source", place.file), lines[0])
    record = Record(place, doc.text)
    record.tokens = [(token.idx, token.idx + len(token)) for token in doc if not token.is_space]
    if doc.has_annotation("SENT_START"):
        starts = (token.idx for token in doc if token.is_sent_start)
        add_sentences(record, zip(starts, chain(lines, repeat(lines[-1])), strict=False))
    if not doc.has_annotation("ENT_IOB", require_complete=True):
        ledger.add("noted", place, "tokens without entity annotation, read as O")
    spans = chain(doc.ents, doc.spans.get(NESTED, ()))
    for start, end, label in dict.fromkeys((s.start_char, s.end_char, s.label_) for s in spans):
        score = doc.user_data.get(_score_key(start, end))
        add_entity(record, Entity(start, end, label, place, score), None, ledger)
    return record


def _score_key(start: int, end: int) -> Any:
    """Where spaCy keeps `span._.score`."""
    return "._.", "score", start, end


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
    DocBin(_ATTRIBUTES, docs=docs, store_user_data=True).to_disk(path)


def write_conll(records: Iterable[Record], path: Path, lang: str) -> None:
    """Word and IOB2 tag. Text without sentence boundaries gets those of our rules."""
    vocab = make_vocab(lang)
    joiner = "_" if lang == "vi" else " "
    documents = []
    for record in records:
        doc = record_to_doc(record, vocab)
        tags = entities_to_tags(((e.start, e.end, e.label_) for e in doc.ents), len(doc))
        sentences = (
            "".join(f"{joiner.join(t.text.split())}\t{tags[t.i]}\n" for t in span if not t.is_space)
            for span in split_sentences(doc)
        )
        documents.append(list(filter(None, sentences)))
    mark = [f"{DOCUMENT_MARK}\tO\n"] if any(len(blocks) > 1 for blocks in documents) else []
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{block}\n" for blocks in documents if blocks for block in mark + blocks)
