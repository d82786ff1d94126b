"""A small model learns from a teacher's labels on unlabelled text, and then from the gold ones."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from itertools import count, islice
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import DocBin
from spacy.util import dict_to_dot

from ..files import atomic_output
from .runs import find_config, fine_tune, load_config, train

# An interrupted run loses at most one part: under a minute's work.
_PASSAGES_PER_PART = 500
_ATTRIBUTES = ["ENT_IOB", "ENT_TYPE", "SENT_START"]
# A config suits a gold corpus. Ten times the text needs less noise, and can spare more lower case.
_FIRST_STAGE_FACTORS = {
    "training.dropout": 0.4,
    "training.batcher.size": 2,
    "training.optimizer.learn_rate.initial_rate": 0.5,
    "training.batcher.augmenters.case.lower": 1.5,
    "components.crf_ner.model.spelling_dropout": 0.5,
    "components.crf_ner.model.token_dropout": 0.0,
    "components.crf_ner.model.neighbour_loss": 0.0,
}
_RESTORED_FOR_GOLD = ("training.dropout", "training.batcher.size")


def label_passages(
    load_teacher: Callable[[], Language],
    teacher_id: str,
    passages: Iterable[str],
    folder: Path,
    on_progress: Callable[[int], None],
) -> int:
    """Fill `folder` with the labelled passages, keeping the parts that an earlier run finished.

    A part is named by its teacher and its text, so none is reused after either has changed.
    on_progress: called with the number of words so far, which is also the result.
    """
    passages, parts, n_words = iter(passages), set(), 0
    for number in count():
        texts = list(islice(passages, _PASSAGES_PER_PART))
        if not texts:
            break
        digest = hashlib.sha256("\0".join([teacher_id, *texts]).encode()).hexdigest()
        parts.add(part := folder / f"part-{number:05}-{digest[:12]}.spacy")
        if not part.exists():
            labelled = DocBin(_ATTRIBUTES, docs=load_teacher().pipe(texts))
            with atomic_output(part) as draft:
                labelled.to_disk(draft)
        n_words += sum(len(text.split()) for text in texts)
        on_progress(n_words)
    for stale in set(folder.glob("part-*.spacy")) - parts:
        stale.unlink()
    return n_words


def train_student(
    config: str,
    labelled: Path,
    output: Path,
    overrides: Mapping[str, Any],
    gold_steps: int,
    gpu_id: int = -1,
) -> None:
    """Train on the teacher's labels with the gold corpus, and then on the gold corpus alone."""
    first_stage = output / "first-stage"
    usual = dict_to_dot(load_config(find_config(config), overrides))
    eased = {
        name: usual[name] * factor
        for name, factor in _FIRST_STAGE_FACTORS.items()
        if isinstance(usual.get(name), int | float)
    }
    both = [overrides["paths.train"], str(labelled)]
    train(config, first_stage, {**eased, **overrides, "paths.train": both}, gpu_id)

    second = {name: overrides[name] for name in ("paths.train", "paths.dev")}
    second |= {name: usual[name] for name in _RESTORED_FOR_GOLD if name in eased}
    second |= {"training.max_steps": gold_steps, "training.eval_frequency": max(gold_steps // 4, 1)}
    fine_tune(str(first_stage / "model-best"), output, second, gpu_id)
