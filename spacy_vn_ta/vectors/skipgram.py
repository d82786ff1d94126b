"""Plain skip-gram, as word2vec or as fastText, through gensim."""

from pathlib import Path

import numpy as np
from gensim.models import FastText, Word2Vec
from gensim.models.callbacks import CallbackAny2Vec

from .settings import NEGATIVES, NGRAM_RANGE, SKIPGRAM_WINDOW, SUBSAMPLING, Progress, Settings
from .spool import Spool
from .vocabulary import RARE, Vocabulary

_FASTTEXT_RATE = 0.05


def train_skipgram(
    spool: Spool, vocabulary: Vocabulary, settings: Settings, progress: Progress
) -> tuple[np.ndarray, np.ndarray | None]:
    """The vocabulary's vectors and, for fastText, the n-gram buckets."""
    model = make_model(vocabulary, settings)
    path = write_keys(spool, vocabulary, settings.seed)
    model.train(
        corpus_file=str(path),
        total_words=int(vocabulary.counts.sum()),
        epochs=settings.epochs,
        callbacks=[_EpochReporter(settings, progress)],
    )
    buckets = model.wv.vectors_ngrams if isinstance(model, FastText) else None
    return model.wv.vectors[[model.wv.key_to_index[key] for key in vocabulary.keys]], buckets


def make_model(vocabulary: Vocabulary, settings: Settings) -> Word2Vec:
    options = {
        "sg": 1,
        "vector_size": settings.dimension,
        "window": settings.window or SKIPGRAM_WINDOW,
        "negative": NEGATIVES,
        "sample": SUBSAMPLING,
        "min_count": 1,
        "seed": settings.seed,
        "workers": settings.threads,
    }
    if settings.method == "fasttext":
        shortest, longest = NGRAM_RANGE
        model = FastText(
            **options, alpha=_FASTTEXT_RATE, bucket=settings.buckets, min_n=shortest, max_n=longest
        )
    else:
        model = Word2Vec(**options)
    model.build_vocab_from_freq(dict(zip(vocabulary.keys, vocabulary.counts.tolist(), strict=True)))
    return model


def write_keys(spool: Spool, vocabulary: Vocabulary, seed: int) -> Path:
    """The text as keys, beside the spool: only from a file does gensim use every core."""
    spelt = np.array([f"{key} " if key else "\n" for key in spool.keys], object)
    path = spool.path.with_suffix(".txt")
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for index in np.random.default_rng(seed).permutation(len(spool)):
            ids, _ = spool.block(index)
            file.write("".join(spelt[ids[vocabulary.rows[ids] != RARE]].tolist()))
    return path


class _EpochReporter(CallbackAny2Vec):
    def __init__(self, settings: Settings, progress: Progress) -> None:
        self._settings, self._progress, self._done = settings, progress, 0

    def on_epoch_begin(self, model: Word2Vec) -> None:
        self._progress(self._settings.method, self._done, self._settings.epochs)

    def on_epoch_end(self, model: Word2Vec) -> None:
        self._done += 1
        self.on_epoch_begin(model)
