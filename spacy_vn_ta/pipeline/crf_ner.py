"""`crf_ner`: a CRF over any token encoder."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ..layers.blstm import LOSS_WORDS, find_shim
from ..layers.emissions import (
    Scores,
    add_label_weights,
    build_crf_scorer,
    has_weights,
    initialize_weights,
)
from ..layers.lexicon import count_keys
from ..layers.rows import join_words
from ..nn import crf
from ..nn.biluo import Spans, read_spans
from ..text.batch import TokenBatch
from ..vectors.table import VectorTable
from .document_context import add_document_votes
from .known_tags import entity_labels, gold_tags
from .recognizer import Entities, Recognizer, register_score_extension, training_error

_SAMPLE_DOCS = 10
_LOWEST_FLOOR = 0.01
_COLDEST, _WARMEST = 0.5, 10


class CRFEntityRecognizer(Recognizer):
    """Sets `doc.ents`, and `ent._.score` to the probability of the whole entity.

    threshold: entities with a lower score are left out.
    context_weight: how far a name's other mentions in the Doc sway its label.
    decode_above: take the spans more probable than this, in place of those on the best path.
    temperature: divides the CRF's scores in prediction; above 1, it tempers overconfidence.
    """

    def __init__(
        self,
        vocab: Vocab,
        encoder: Model,
        name: str = "crf_ner",
        *,
        threshold: float = 0.0,
        context_weight: float = 0.0,
        decode_above: float | None = None,
        temperature: float = 1.0,
        scorer: Callable | None = None,
    ) -> None:
        if not 0 <= threshold <= 1:
            raise ValueError(f"threshold is a probability, from 0 to 1, not {threshold}")
        if decode_above is not None and not _LOWEST_FLOOR <= decode_above < 1:
            raise ValueError(f"decode_above is from {_LOWEST_FLOOR} to below 1, not {decode_above}")
        if not _COLDEST <= temperature <= _WARMEST:
            raise ValueError(f"temperature is from {_COLDEST} to {_WARMEST}, not {temperature}")
        super().__init__(vocab, build_crf_scorer(encoder), name, scorer)
        self.threshold, self.context_weight = threshold, context_weight
        self.decode_above, self.temperature = decode_above, temperature
        register_score_extension()

    @property
    def vectors(self) -> VectorTable | None:
        shim = find_shim(self.model)
        return shim.lexicon.vectors if shim else None

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
        vectors: str | None = None,
    ) -> None:
        """labels: any to learn besides the corpus's. vectors: a vector file or folder."""
        examples = list(get_examples())
        validate_examples(examples, "CRFEntityRecognizer.initialize")
        self.learn_labels([example.reference for example in examples], labels)
        batch = TokenBatch(example.predicted for example in examples)
        self.learn_token_kind(batch)
        sample = TokenBatch([doc for doc in batch if len(doc)][:_SAMPLE_DOCS])
        encoder = self.model.layers[0]
        encoder.initialize(X=sample)
        if shim := find_shim(encoder):
            keys = count_keys(batch)
            shim.build(keys, self.load_vectors(vectors, keys))
        elif vectors:
            raise training_error(
                f"Only spacy_vn_ta.BLSTM.v1 reads `vectors`; for `{encoder.name}`, "
                "give them as `vectors` under [initialize]."
            )
        width = encoder.maybe_get_dim("nO") if encoder.has_dim("nO") else None
        width = width or join_words(encoder.ops, encoder.predict(sample), sample).shape[1]
        initialize_weights(self.model, width, len(self.labels))

    def add_label(self, label: str) -> int:
        """Add a label, before or after training. Returns 0 if it was there already, else 1."""
        if label in self.cfg["labels"]:
            return 0
        self.cfg["labels"].append(label)
        self.vocab.strings.add(label)
        if has_weights(self.model):
            add_label_weights(self.model)
        return 1

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, "CRFEntityRecognizer.update")
        batch = TokenBatch(example.predicted for example in examples)
        if not len(batch.positions):
            return losses
        # A sourced component is never initialised, so this is where it meets new labels and tokens.
        for label in entity_labels([example.reference for example in examples]):
            self.add_label(label)
        if not self.cfg["compounds"]:
            self.learn_token_kind(batch)
        set_dropout_rate(self.model, drop)
        scores, backprop = self.model.begin_update(batch)
        loss, d_scores = self._compare_with_gold(batch, examples, scores)
        backprop(d_scores)
        if sgd:
            self.finish_update(sgd)
        losses[self.name] += loss
        return losses

    def get_loss(self, examples: Iterable[Example], scores: Scores) -> tuple[float, Any]:
        examples = list(examples)
        batch = TokenBatch(example.predicted for example in examples)
        return self._compare_with_gold(batch, examples, scores)

    def _compare_with_gold(
        self, batch: TokenBatch, examples: list[Example], scores: Scores
    ) -> tuple[float, Scores]:
        gold = gold_tags(batch, [example.reference for example in examples], self.cfg["labels"])
        emissions, transitions = scores
        loss, d_emissions, d_transitions = crf.loss_and_gradients(
            emissions, batch.sentence_offsets, transitions, gold
        )
        scale = LOSS_WORDS / len(gold)
        return loss, (d_emissions * scale, d_transitions * scale)

    def score_tags(self, batch: TokenBatch) -> Scores:
        emissions, transitions = super().score_tags(batch)
        if self.context_weight:
            add_document_votes(emissions, batch, self.context_weight)
        return emissions, transitions

    def decode(
        self, emissions: np.ndarray, offsets: np.ndarray, transitions: np.ndarray
    ) -> tuple[Spans, np.ndarray]:
        if self.temperature != 1:
            emissions, transitions = emissions / self.temperature, transitions / self.temperature
        if self.decode_above is not None:
            return crf.probable_spans(emissions, offsets, transitions, self.decode_above)
        tags = crf.best_tags(emissions, offsets, transitions)
        spans = read_spans(tags, len(transitions))
        return spans, crf.span_probabilities(emissions, offsets, transitions, tags, spans)

    def find_entities(self, batch: TokenBatch) -> Entities:
        entities = super().find_entities(batch)
        return entities.select(entities.scores >= self.threshold) if self.threshold else entities
