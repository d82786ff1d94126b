"""One system's entities, judged against the gold."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from spacy.tokens import Doc

from .alignment import Alignment
from .classify import Entity, classify
from .counts import summarize
from .joined import JoinedDocs


class Outcome:
    """Verdicts on both sides, with all offsets in `reference.text`.

    notes: what a reader should know before trusting the scores.
    rename: new names for the system's labels.
    """

    def __init__(
        self,
        reference: JoinedDocs,
        predicted: Iterable[Doc],
        rename: Mapping[str, str] | None = None,
    ) -> None:
        self.reference = reference
        self.output = JoinedDocs(predicted)
        self.alignment = Alignment(reference, self.output)
        self.scores: dict[Entity, float] = {}
        entities = []
        placed = self.alignment.place(self.output.entities)
        for original, (start, end, label) in zip(self.output.entities, placed, strict=True):
            entity = Entity(start, end, (rename or {}).get(label, label))
            # A prediction wholly in unannotated text is neither right nor wrong.
            annotated = reference.annotated[reference.tokens_over(start, end)]
            if annotated.any() or not len(annotated):
                entities.append(entity)
                if original in self.output.scores:
                    self.scores[entity] = self.output.scores[original]
        self.gold, self.predicted = classify(reference.entities, entities)
        self.notes = list(self._doubts())

    def _doubts(self) -> Iterator[str]:
        if not self.reference.annotated.all():
            yield "Some gold text is not annotated; predictions that lie wholly in it are left out."
        gold, predicted = ({v.entity.label for v in side} for side in (self.gold, self.predicted))
        if not gold:
            yield "The gold has no entities."
        elif not predicted:
            yield "The system predicted no entities."
        elif predicted - gold and gold - predicted:
            yield (
                f"Only the system uses {', '.join(sorted(predicted - gold))}, and only the gold "
                f"{', '.join(sorted(gold - predicted))}. If they correspond, use --rename."
            )

    def summary(self) -> dict[str, Any]:
        return summarize(self.gold, self.predicted)
