"""What to train, and how."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

Method = Literal["glove", "structured-skipgram", "word2vec", "fasttext", "joint"]
# Called with the name of a stage, the work done in it, and its whole work if that is known.
Progress = Callable[[str, int, int | None], None]

# Near neighbours say most about a word's part in a name, but GloVe needs the counts of far ones.
SKIPGRAM_WINDOW, GLOVE_WINDOW = 2, 10
NEGATIVES = 5
# word2vec's threshold: words with a larger share of the text are sometimes passed over.
SUBSAMPLING = 1e-3
NGRAM_RANGE = (3, 6)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options of the `vectors` command, which describes them."""

    method: Method = "structured-skipgram"
    dimension: int = 100
    window: int | None = None
    epochs: int = 5
    min_count: int = 3
    max_words: int = 200_000
    subwords: bool = False
    buckets: int = 100_000
    pairs: int = 0
    capitalisation: bool = False
    unaccented: float = 0.0
    segmented: bool = False
    seed: int = 0
    threads: int = 1

    def __post_init__(self) -> None:
        if (self.pairs or self.subwords) and self.method != "structured-skipgram":
            raise ValueError("--pairs and --subwords need --method structured-skipgram")
        if self.pairs and self.segmented:
            raise ValueError("--pairs stands in for segmented words: use it or --segmented")


def ignore_progress(stage: str, done: int, total: int | None) -> None:
    """The `Progress` that shows nothing."""
