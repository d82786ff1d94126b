"""What `crf_ner` and `svm_ner` share: from tag scores to `doc.ents`."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab
from thinc.api import ConfigValidationError, Model

from ..files import InputError
from ..nn import crf
from ..nn.biluo import UNKNOWN, Spans, count_tags, read_spans
from ..text.batch import IOB_BEGIN, TokenBatch
from ..text.docs import group_by_tokens
from ..vectors.table import VectorTable
from .known_tags import entity_labels, preset_tags
from .scorer import score_entities
from .token_kinds import cut_compounds, typical_compounds, warn_if_unsegmented

FORMAT_VERSION = 1
# Batches close at this many tokens: enough to share the fixed costs, and a bound on memory.
_BATCH_TOKENS = 32_000
# With many labels they close sooner, so that the tag scores stay in the cache.
_BATCH_SCORES = 1_000_000


class Entities(NamedTuple):
    """Predicted entities in order, as parallel arrays. Starts and ends count a Doc's tokens."""

    doc_ids: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    labels: np.ndarray
    scores: np.ndarray

    def select(self, wanted: np.ndarray) -> "Entities":
        return Entities(*(column[wanted] for column in self))

    def rows(self) -> Iterator[tuple[Any, ...]]:
        return zip(*(column.tolist() for column in self), strict=True)


class Prediction(NamedTuple):
    batch: TokenBatch
    entities: Entities


class Recognizer(TrainablePipe):
    """A subclass scores each word's BILUO tags, numbered as in `nn.biluo` by `cfg["labels"]`."""

    def __init__(self, vocab: Vocab, model: Model, name: str, scorer: Callable | None) -> None:
        super().__init__(vocab, model, name, labels=[], compounds=[], format_version=FORMAT_VERSION)
        self.scorer = scorer or score_entities

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(sorted(self.cfg["labels"]))

    @property
    def label_data(self) -> list[str]:
        return list(self.labels)

    def score_tags(self, batch: TokenBatch) -> tuple[np.ndarray, np.ndarray]:
        """Emissions (words, tags) and transitions (tags, tags), as float32 on the host."""
        return self.model.predict(batch)

    def decode(
        self, emissions: np.ndarray, offsets: np.ndarray, transitions: np.ndarray
    ) -> tuple[Spans, np.ndarray]:
        """The entities in order, and the confidence in each: None where the model has none."""
        spans = read_spans(crf.best_tags(emissions, offsets, transitions), len(transitions))
        return spans, np.full(len(spans.starts), None)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        tokens = min(_BATCH_TOKENS, _BATCH_SCORES // count_tags(len(self.cfg["labels"])))
        finished: list[Doc] = []
        for docs in group_by_tokens(_in_exchange(stream, finished), tokens, batch_size):
            try:
                self.set_annotations(docs, self.predict(docs))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs
                finished[:] = docs
                docs.clear()

    def predict(self, docs: Iterable[Doc]) -> Prediction:
        batch = TokenBatch(docs)
        if self.cfg["compounds"]:
            warn_if_unsegmented(batch, self.cfg["compounds"], self.name)
        elif batch.compound.any() and not self._listens():
            return Prediction(batch, self._find_within_compounds(batch))
        return Prediction(batch, self.find_entities(batch))

    def _listens(self) -> bool:
        """A listener's rows are for the Doc's own tokens, and no others."""
        return any("listener" in node.name for node in self.model.walk())

    def _find_within_compounds(self, batch: TokenBatch) -> Entities:
        cut_docs, all_origins = zip(*map(cut_compounds, batch), strict=True)
        cut = TokenBatch(cut_docs)
        found, origins = self.find_entities(cut), np.fromiter(chain(*all_origins), np.int64)
        starts = origins[cut.token_offsets[found.doc_ids] + found.starts]
        ends = origins[cut.token_offsets[found.doc_ids] + found.ends - 1] + 1
        # Of two entities in one token, the first takes it.
        follows = np.flatnonzero(np.diff(found.doc_ids) == 0) + 1
        starts[follows] = np.maximum(starts[follows], ends[follows - 1])
        return found._replace(starts=starts, ends=ends).select(starts < ends)

    def find_entities(self, batch: TokenBatch) -> Entities:
        """The Docs' new entities, which fit around those that they have already."""
        labels = self.cfg["labels"]
        if not labels:
            raise ValueError(f"`{self.name}` is untrained: train it, or call `nlp.initialize`.")
        if not len(batch.positions):
            return Entities(*np.zeros((len(Entities._fields), 0), np.int64))
        emissions, transitions = self.score_tags(batch)
        preset = preset_tags(batch, labels)
        if preset is not None:
            emissions = crf.constrain(emissions, preset)
        spans, scores = self.decode(emissions, batch.sentence_offsets, transitions)

        doc_ids = np.searchsorted(batch.doc_offsets, spans.starts, side="right") - 1
        starts = batch.positions[spans.starts] - batch.token_offsets[doc_ids]
        ends = batch.positions[spans.ends - 1] - batch.token_offsets[doc_ids] + 1
        found = Entities(doc_ids, starts, ends, np.array(labels, object)[spans.labels], scores)
        return found if preset is None else found.select(preset[spans.starts] == UNKNOWN)

    def set_annotations(self, docs: Iterable[Doc], prediction: Prediction) -> None:
        register_score_extension()
        batch, entities = prediction
        has_presets = bool((batch.preset_iob == IOB_BEGIN).any())
        docs, rows = list(docs), entities.rows()
        counts = np.bincount(entities.doc_ids, minlength=len(batch)).tolist()
        for doc, count in zip(docs, counts, strict=True):
            spans, user_data = [], cast(dict, doc.user_data)
            for _, start, end, label, score in islice(rows, count):
                spans.append(span := Span(doc, start, end, label))
                if score is not None:
                    # Where `span._.score` lives; going through `._` costs ten times as much.
                    user_data["._.", "score", span.start_char, span.end_char] = score
            if has_presets:
                blocked = [
                    doc[t.i : t.i + 1] for t in doc if t.ent_iob == IOB_BEGIN and not t.ent_type
                ]
                doc.set_ents([*doc.ents, *spans], blocked=blocked)
            else:
                doc.set_ents(spans)
        batch.mark_sentences(docs)

    def learn_labels(self, references: list[Doc], labels: Iterable[str] | None) -> None:
        """Take the corpus's labels, and any that were given or added before."""
        found = sorted({*self.cfg["labels"], *(labels or ()), *entity_labels(references)})
        if not found:
            raise training_error(f"`{self.name}` has no labels: the training data has no entities.")
        self.cfg["labels"] = found
        for label in found:
            self.vocab.strings.add(label)

    def learn_token_kind(self, batch: TokenBatch) -> None:
        """Note whether the training tokens are words or our tokenizer's."""
        self.cfg["compounds"] = typical_compounds(batch)

    def load_vectors(self, path: str | Path | None, keys: Counter[str]) -> VectorTable | None:
        """The vectors at `path`, else the pipeline's own, with their coverage of `keys` printed."""
        from ..vectors.files import read_vectors, table_from_vocab
        from ..vectors.table import hash_keys

        if not path and not self.vocab.vectors.size:
            return None
        try:
            table = read_vectors(Path(path)) if path else table_from_vocab(self.vocab)
        except InputError as error:
            raise training_error(str(error)) from None
        known = table.find(hash_keys(list(keys))) >= 0
        counts = np.array(list(keys.values()))
        print(
            f"{self.name}: {len(table.rows):,} vectors of width {table.width} cover "
            f"{counts[known].sum() / max(counts.sum(), 1):.1%} of the training tokens "
            f"and {known.sum() / max(len(known), 1):.1%} of the distinct words",
        )
        return table

    def from_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> Any:
        super().from_disk(path, exclude=exclude)
        return self._check_format()

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Any:
        super().from_bytes(bytes_data, exclude=exclude)
        return self._check_format()

    def _check_format(self) -> "Recognizer":
        if self.cfg["format_version"] > FORMAT_VERSION:
            raise ValueError(f"`{self.name}` was saved by a later spacy_vn_ta: upgrade to load it.")
        return self


def _in_exchange(stream: Iterable[Doc], finished: list[Doc]) -> Iterator[Doc]:
    """Let go of one finished Doc for each new one.

    Python collects garbage when objects have grown in number. Dropping a batch at once and building
    the next would set that off again and again, at a tenth of the time for short texts.
    """
    for doc in stream:
        del finished[-1:]
        yield doc


def training_error(message: str) -> ValueError:
    """The one kind of ValueError that `spacy train` prints without a traceback."""
    return ConfigValidationError(title="Cannot train", desc=message, show_config=False)


def register_score_extension() -> None:
    """Not done on import, where it would reach every spaCy pipeline on the machine."""
    if not Span.has_extension("score"):
        Span.set_extension("score", default=None)
