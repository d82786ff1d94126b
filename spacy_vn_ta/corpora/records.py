"""What every reader gives: plain records, and an account of what happened to each entity."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Lines = Iterable[tuple[int, str]]
Outcome = Literal["repaired", "rejected", "dropped", "noted"]


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Entity(NamedTuple):
    """Offsets are in characters. The place is where the file states the entity.

    layer: which column of tags it is from. Two columns may both state one entity.
    """

    start: int
    end: int
    label: str
    place: Place
    score: float | None = None
    layer: int = 0


class Sentence(NamedTuple):
    start: int
    line: int


@dataclass
class Record:
    """An article, a tweet or a lone sentence. Its entities may nest or overlap.

    tokens: the character range of each token other than whitespace, if the file has tokens.
    sentences: empty if the file has no sentence boundaries.
    """

    place: Place
    text: str
    entities: list[Entity] = field(default_factory=list)
    tokens: list[tuple[int, int]] | None = None
    sentences: list[Sentence] = field(default_factory=list)

    def quote(self, entity: Entity) -> str:
        return quote(self.text[entity.start : entity.end], entity.label)

    def layers(self) -> tuple[list[Entity], list[Entity]]:
        """The outer entities in text order, and the rest: those that overlap a longer one."""
        outer, inner = [], []
        taken = bytearray(len(self.text))
        for entity in sorted(self.entities, key=lambda e: (e.start - e.end, e.start)):
            if taken.find(1, entity.start, entity.end) >= 0:
                inner.append(entity)
            else:
                outer.append(entity)
                taken[entity.start : entity.end] = b"\1" * (entity.end - entity.start)
        return sorted(outer), sorted(inner, key=lambda e: (e.start, -e.end))


class Note(NamedTuple):
    """The cause is the same for every note of a kind; the detail is this note's own."""

    outcome: Outcome
    place: Place
    cause: str
    detail: str


@dataclass
class Ledger:
    """Entities read = entities written + rejected + dropped.

    Readers count an entity as they meet it, before they know whether it is sound. A repaired
    entity is also written. A dropped one has a label that the user did not ask for.
    What is only noted concerns the file, not an entity.
    """

    read: int = 0
    notes: list[Note] = field(default_factory=list)

    def add(self, outcome: Outcome, place: Place, cause: str, detail: str = "") -> None:
        self.notes.append(Note(outcome, place, cause, detail))

    def turn_away(self, place: Place, cause: str, detail: str = "") -> None:
        """Count an entity that is rejected as soon as it is read."""
        self.read += 1
        self.add("rejected", place, cause, detail)

    def count(self, outcome: Outcome) -> int:
        return sum(note.outcome == outcome for note in self.notes)


def quote(text: str, label: str | None = None) -> str:
    """A user's text for a message: short, on one line, with control codes escaped."""
    shown = repr(text if len(text) <= 60 else f"{text[:57]}...")
    return shown if label is None else f"{shown} ({quote(label)[1:-1]})"
