"""`svm_ner`: the Tamil paper's linear SVM over the vectors of a token and its neighbours."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab

from ..layers.lexicon import count_keys
from ..layers.svm import build_svm, fit_svm
from ..nn.biluo import OUTSIDE, UNKNOWN, count_tags, number_tags
from ..text.batch import TokenBatch
from ..vectors.table import VectorTable
from .known_tags import gold_tags
from .recognizer import Recognizer, training_error


class SVMEntityRecognizer(Recognizer):
    """Scores each word's B-, I- and O tags, and takes the legal sequence with the highest sum.

    window: the tokens on each side; 0 is the paper's unigram and 1 its trigram.
    cost: the SVM's C. Higher fits the training data more closely.
    """

    def __init__(
        self,
        vocab: Vocab,
        name: str = "svm_ner",
        *,
        window: int = 1,
        cost: float = 1.0,
        scorer: Callable | None = None,
    ) -> None:
        if window < 0 or not cost > 0:
            raise ValueError(f"window is 0 or more and cost above 0, not {window} and {cost}")
        super().__init__(vocab, build_svm(), name, scorer)
        self.window, self.cost = window, cost

    @property
    def is_trainable(self) -> bool:
        """All the learning is in `initialize`."""
        return False

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
        vectors: str | None = None,
    ) -> None:
        """Fit on the whole corpus. vectors: a vector file or folder; else the pipeline's own."""
        examples = list(get_examples())
        validate_examples(examples, "SVMEntityRecognizer.initialize")
        # Before the vectors, which may take minutes to read.
        self.learn_labels([example.reference for example in examples], labels)
        table = self.load_vectors(vectors, count_keys(TokenBatch(e.predicted for e in examples)))
        if table is None:
            raise training_error(
                f"`{self.name}` needs word vectors: set --paths.vectors to a vector file, "
                "or to a folder from `spacy-vn-ta vectors`."
            )
        self.fit(examples, table)

    def fit(self, examples: list[Example], table: VectorTable) -> None:
        references = [example.reference for example in examples]
        self.learn_labels(references, None)
        batch, labels = TokenBatch(example.predicted for example in examples), self.cfg["labels"]
        self.learn_token_kind(batch)
        tags = gold_tags(batch, references, labels)
        classes = np.where(tags == UNKNOWN, UNKNOWN, bio_classes(len(labels))[tags])
        if not (classes > OUTSIDE).any() or len(np.unique(classes[classes != UNKNOWN])) < 2:
            raise training_error(
                f"`{self.name}` needs training data with both entities and other words, "
                "and entities that fall on the tokenizer's boundaries."
            )
        sizes = {"n_classes": 2 * len(labels) + 1, "window": self.window}
        fit_svm(self.model, batch, classes, table, cost=self.cost, **sizes)

    def update(
        self, examples: Iterable[Example], *, losses: dict[str, float] | None = None, **_: Any
    ) -> dict[str, float]:
        return {} if losses is None else losses

    def score_tags(self, batch: TokenBatch) -> tuple[np.ndarray, np.ndarray]:
        classes = bio_classes(len(self.cfg["labels"]))
        emissions = self.model.predict(batch).take(classes, axis=1)
        return emissions, np.zeros((len(classes), len(classes)), np.float32)


def bio_classes(n_labels: int) -> np.ndarray:
    """The SVM's class for each BILUO tag: 0 is O, then each label's B-, then each label's I-."""
    tags = number_tags(count_tags(n_labels))
    classes = np.full(count_tags(n_labels), OUTSIDE)
    classes[tags.unit] = classes[tags.begin] = 1 + np.arange(n_labels)
    classes[tags.inside] = classes[tags.last] = 1 + n_labels + np.arange(n_labels)
    return classes
