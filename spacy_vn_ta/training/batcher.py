"""`spacy_vn_ta.batch_by_length.v1`: batches with little padding, augmented anew each epoch."""

import random
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from spacy.training import Example

from ..text.docs import group_by_tokens
from .augmenters import Augmenter

# Examples are sorted within pools of this many batches, so that batches differ between epochs.
_POOL_BATCHES = 40


def create_batcher(
    size: int, augmenters: dict[str, Any] | None = None, keep_empty: float = 1.0
) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """size: tokens in a batch.
    augmenters: applied in turn. A corpus reader's would run only once, since spaCy keeps its
        Examples for all the epochs.
    keep_empty: the share of the Examples without entities that each epoch uses.
    """
    return partial(_batch, size, list((augmenters or {}).values()), keep_empty)


def _batch(
    size: int, augmenters: list[Augmenter], keep_empty: float, examples: Iterable[Example]
) -> Iterator[list[Example]]:
    if keep_empty < 1:
        examples = (eg for eg in examples if eg.reference.ents or random.random() < keep_empty)
    for pool in group_by_tokens(examples, size * _POOL_BATCHES):
        batches = list(group_by_tokens(sorted(pool, key=len), size))
        random.shuffle(batches)
        for batch in batches:
            for augment in augmenters:
                batch = [variant for example in batch for variant in augment(None, example)]
            yield batch
