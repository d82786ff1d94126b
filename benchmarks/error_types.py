"""Our error classification against nervaluate's, from the same generated tags to counts.

python benchmarks/error_types.py [SENTENCES]
"""

import random
import sys
import time
from collections.abc import Callable

from nervaluate import Evaluator

from spacy_vn_ta.analysis.classify import Entity, Verdict, classify
from spacy_vn_ta.analysis.counts import summarize
from spacy_vn_ta.text.tags import entities_to_tags, tags_to_entities

LABELS = ["PER", "LOC", "ORG", "MISC"]
SENTENCE_LENGTH = 28
REPEATS = 5

Tags = list[list[str]]


def generate(n_sentences: int) -> tuple[Tags, Tags]:
    """About two names a sentence; the prediction gets about a quarter of them wrong."""
    rng = random.Random(0)
    gold, predicted = [], []
    for _ in range(n_sentences):
        starts = [start for start in range(0, SENTENCE_LENGTH, 4) if rng.random() < 0.3]
        names = [(start, start + rng.randint(1, 3), rng.choice(LABELS)) for start in starts]
        guesses = [
            (
                start,
                end + (rng.random() < 0.08),
                rng.choice(LABELS) if rng.random() < 0.1 else label,
            )
            for start, end, label in names
        ]
        for side, entities in ((gold, names), (predicted, guesses)):
            kept = [entity for entity in entities if rng.random() > 0.07]
            side.append(entities_to_tags(kept, SENTENCE_LENGTH))
    return gold, predicted


def ours(gold: Tags, predicted: Tags) -> float:
    on_gold: list[Verdict] = []
    on_predicted: list[Verdict] = []
    for pair in zip(gold, predicted, strict=True):
        verdicts = classify(*(list(map(Entity._make, tags_to_entities(tags))) for tags in pair))
        on_gold += verdicts[0]
        on_predicted += verdicts[1]
    return summarize(on_gold, on_predicted)["f1"]


def theirs(gold: Tags, predicted: Tags) -> float:
    return Evaluator(gold, predicted, tags=LABELS, loader="list").evaluate()["overall"]["strict"].f1


def measure(score: Callable[[Tags, Tags], float], gold: Tags, predicted: Tags) -> float:
    """The least CPU time of several runs."""
    seconds = []
    for _ in range(REPEATS):
        start = time.process_time()
        f1 = score(gold, predicted)
        seconds.append(time.process_time() - start)
    print(f"{score.__name__:6}  {min(seconds):.3f} CPU s  strict F1 {f1:.4f}")
    return min(seconds)


if __name__ == "__main__":
    tags = generate(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000)
    our_time, their_time = measure(ours, *tags), measure(theirs, *tags)
    print(f"{their_time / our_time:.1f} times the speed of nervaluate")
