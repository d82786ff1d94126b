"""Other taggers, trained on our splits. Install them with benchmarks/requirements.txt."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import spacy
from runs import RUNS, train
from spacy.cli.init_config import init_config
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

import spacy_vn_ta
from spacy_vn_ta.training.reader import create_sentence_reader


def spacy_ner(corpus: str, lang: str, *overrides: object) -> Path:
    """spaCy's efficiency config with its own tokenizer, which for Vietnamese is pyvi."""
    config = init_config(lang=lang, pipeline=["ner"], optimize="efficiency")
    for part in ("train", "dev"):
        reader = {"@readers": "spacy_vn_ta.Sentences.v1", "path": f"${{paths.{part}}}"}
        config["corpora"][part] = reader
    RUNS.mkdir(parents=True, exist_ok=True)
    config.to_disk(path := RUNS / f"spacy_{lang}.cfg", interpolate=False)
    return train(f"spacy_{corpus}", path, corpus, *overrides)


def crfsuite_tokenizer(lang: str) -> Language:
    return spacy.blank("vi") if lang == "vi" else spacy_vn_ta.blank(lang)


def crfsuite(corpus: str, lang: str) -> Callable[[Sequence[str]], list[str]]:
    """From words to IOB tags, by a window of words, shapes, prefixes and suffixes."""
    import pycrfsuite

    path = RUNS / f"crfsuite_{corpus}.model"
    if not path.exists():
        trainer = pycrfsuite.Trainer(verbose=False)
        trainer.set_params({"c1": 0.05, "c2": 0.05, "max_iterations": 100})
        for example in create_sentence_reader(f"corpus/{corpus}/train.spacy")(
            crfsuite_tokenizer(lang)
        ):
            tags = [
                (tag or "O").replace("U-", "B-", 1) if (tag or "O")[0] != "L" else f"I{tag[1:]}"
                for tag in example.get_aligned_ner()
            ]
            trainer.append(_features([token.text for token in example.predicted]), tags)
        RUNS.mkdir(parents=True, exist_ok=True)
        trainer.train(str(path))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(path))
    return lambda words: tagger.tag(_features(words))


def crfsuite_on_docs(corpus: str, lang: str) -> Callable[[str], Doc]:
    from spacy_vn_ta.text.batch import split_sentences

    nlp, tag = crfsuite_tokenizer(lang), crfsuite(corpus, lang)

    def predict(text: str) -> Doc:
        doc = nlp(text)
        tags = [t for sentence in split_sentences(doc) for t in tag([w.text for w in sentence])]
        words, spaces = [w.text for w in doc], [bool(w.whitespace_) for w in doc]
        return Doc(doc.vocab, words, spaces, ents=tags)

    return predict


def underthesea_on_docs() -> Callable[[str], Doc]:
    from underthesea import ner

    nlp = spacy_vn_ta.blank("vi")

    def predict(text: str) -> Doc:
        # It respells the text, so its tokens are matched to ours by counting characters.
        doc, spans, position = nlp.make_doc(text), [], 0
        offsets = [i for i, character in enumerate(text) if not character.isspace()]
        for word, *_, tag in ner(text):
            start, position = position, min(position + len("".join(word.split())), len(offsets))
            if tag.startswith("I-") and spans and spans[-1][1:] == [start, tag[2:]]:
                spans[-1][1] = position
            elif tag != "O" and start < position:
                spans.append([start, position, tag[2:]])
        found = (
            doc.char_span(offsets[start], offsets[end - 1] + 1, label, alignment_mode="expand")
            for start, end, label in spans
        )
        doc.ents = spacy.util.filter_spans(found)
        return doc

    return predict


def flair_epoch(examples: list[Example]) -> Callable[[], Iterator]:
    """An epoch of flair's BLSTM-CRF with characters, of our width, on batches sorted by length."""
    import torch
    from flair.data import Dictionary, Sentence
    from flair.embeddings import CharacterEmbeddings, OneHotEmbeddings, StackedEmbeddings
    from flair.models import SequenceTagger

    words, characters, labels, sentences = Dictionary(), Dictionary(), Dictionary(add_unk=False), []
    labels.span_labels = True
    for example in sorted(examples, key=len):
        sentences.append(sentence := Sentence([token.text for token in example.predicted]))
        for span in example.get_aligned_spans_y2x(example.reference.ents):
            sentence[span.start : span.end].add_label("ner", span.label_)
            labels.add_item(span.label_)
        for token in sentence:
            words.add_item(token.text)
            for character in token.text:
                characters.add_item(character)
    embeddings = [OneHotEmbeddings(words, embedding_length=50), CharacterEmbeddings(characters)]
    tagger = SequenceTagger(StackedEmbeddings(embeddings), labels, "ner", hidden_size=128)
    optimizer = torch.optim.AdamW(tagger.parameters())

    def epoch() -> Iterator:
        for start in range(0, len(sentences), 32):
            batch = sentences[start : start + 32]
            optimizer.zero_grad()
            tagger.forward_loss(batch)[0].backward()
            yield optimizer.step()
            for sentence in batch:
                sentence.clear_embeddings()

    return epoch


def _features(words: Sequence[str]) -> list[list[str]]:
    edge = _describe("<edge>")
    described = [edge, edge, *map(_describe, words), edge, edge]
    return [
        [*c[0], *a[1], *b[2], *d[3], *e[4], f"bc={b[5]}|{c[5]}", f"cd={c[5]}|{d[5]}"]
        for a, b, c, d, e in zip(*(described[skip:] for skip in range(5)), strict=False)
    ]


@lru_cache(maxsize=1 << 16)
def _describe(word: str) -> tuple:
    """A word's own features, those that it gives each of four neighbours, and its lower case."""
    lower = word.lower()
    shape = f"{word.istitle():d}{word.isupper():d}{word[:1].isupper():d}{word[:1].isdigit():d}"
    own = [f"w={lower}", f"s={shape}", f"first={lower.split(' ')[0]}"]
    own += [affix for n in (2, 3, 5) for affix in (f"p={lower[:n]}", f"x={lower[-n:]}")]
    around = ([f"{side}w={lower}", f"{side}s={shape}"] for side in ("-2", "-1", "+1", "+2"))
    return own, *around, lower
