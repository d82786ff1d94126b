"""What `crf_ner` and `svm_ner` share: from tag scores to `doc.ents`."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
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
# Batches close at this many tokens: enough to sort into even lengths, and a bound on memory.
_BATCH_TOKENS = 32_000
# With many labels they close sooner, so that the tag scores stay in the cache.
_BATCH_SCORES = 1_000_000


class Entity(NamedTuple):
    """A predicted entity, by the tokens of its Doc."""

    start: int
    end: int
    label: str
    score: float | None


class Prediction(NamedTuple):
    batch: TokenBatch
    entities: list[list[Entity]]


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

    def score_spans(
        self,
        emissions: np.ndarray,
        offsets: np.ndarray,
        transitions: np.ndarray,
        tags: np.ndarray,
        spans: Spans,
    ) -> list[float] | list[None]:
        """The confidence in each span, where the model has one."""
        return [None] * len(spans.starts)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        tokens = min(_BATCH_TOKENS, _BATCH_SCORES // count_tags(len(self.cfg["labels"])))
        for docs in group_by_tokens(stream, tokens, batch_size):
            try:
                self.set_annotations(docs, self.predict(docs))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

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

    def _find_within_compounds(self, batch: TokenBatch) -> list[list[Entity]]:
        cut_docs, all_origins = zip(*map(cut_compounds, batch), strict=True)
        widened: list[list[Entity]] = []
        for found, origins in zip(
            self.find_entities(TokenBatch(cut_docs)), all_origins, strict=True
        ):
            kept: list[Entity] = []
            widened.append(kept)
            for entity in found:
                start, end = origins[entity.start], origins[entity.end - 1] + 1
                start = max(start, kept[-1].end) if kept else start
                if start < end:
                    kept.append(entity._replace(start=start, end=end))
        return widened

    def find_entities(self, batch: TokenBatch) -> list[list[Entity]]:
        """Each Doc's new entities, which fit around those that it has already."""
        labels, offsets = self.cfg["labels"], batch.sentence_offsets
        if not labels:
            raise ValueError(f"`{self.name}` is untrained: train it, or call `nlp.initialize`.")
        entities: list[list[Entity]] = [[] for _ in batch]
        if not len(batch.positions):
            return entities
        emissions, transitions = self.score_tags(batch)
        preset = preset_tags(batch, labels)
        if preset is not None:
            emissions = crf.constrain(emissions, preset)
        tags = crf.best_tags(emissions, offsets, transitions)
        spans = read_spans(tags, len(transitions))
        if preset is not None:
            spans = Spans(*(column[preset[spans.starts] == UNKNOWN] for column in spans))
        if not len(spans.starts):
            return entities

        doc_ids = np.searchsorted(batch.doc_offsets, spans.starts, side="right") - 1
        starts = batch.positions[spans.starts] - batch.token_offsets[doc_ids]
        ends = batch.positions[spans.ends - 1] - batch.token_offsets[doc_ids] + 1
        scores = self.score_spans(emissions, offsets, transitions, tags, spans)
        columns = (doc_ids.tolist(), starts.tolist(), ends.tolist(), spans.labels.tolist(), scores)
        for doc_id, start, end, label, score in zip(*columns, strict=True):
            entities[doc_id].append(Entity(start, end, labels[label], score))
        return entities

    def set_annotations(self, docs: Iterable[Doc], prediction: Prediction) -> None:
        register_score_extension()
        batch = prediction.batch
        has_presets = bool((batch.preset_iob == IOB_BEGIN).any())
        docs = list(docs)
        for doc, entities in zip(docs, prediction.entities, strict=True):
            spans, user_data = [], cast(dict, doc.user_data)
            for start, end, label, score in entities:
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


def training_error(message: str) -> ValueError:
    """The one kind of ValueError that `spacy train` prints without a traceback."""
    return ConfigValidationError(title="Cannot train", desc=message, show_config=False)


def register_score_extension() -> None:
    """Not done on import, where it would reach every spaCy pipeline on the machine."""
    if not Span.has_extension("score"):
        Span.set_extension("score", default=None)
