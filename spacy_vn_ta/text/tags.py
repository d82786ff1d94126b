"""Tags of any scheme (IOB1, IOB2, BIOES, BILUO) to entities, and entities to IOB2."""

import re
from collections.abc import Iterable

OUTSIDE = "O"
_tag = re.compile(r"O|[BIELSU]-\S(?:.*\S)?")


def is_tag(text: str) -> bool:
    return _tag.fullmatch(text) is not None


def tags_to_entities(tags: Iterable[str]) -> list[tuple[int, int, str]]:
    """The (start, end, label) of each entity in one sentence's tags, the end exclusive.

    As in conlleval, a tag that continues no entity of its label opens one.
    """
    entities: list[tuple[int, int, str]] = []
    open_label = None
    for index, tag in enumerate(tags):
        if tag == OUTSIDE:
            open_label = None
            continue
        if not is_tag(tag):
            raise ValueError(f"{tag!r} is not a tag: expected O, or a form such as B-PER")
        label = tag[2:]
        start = entities.pop()[0] if continues_entity(tag) and label == open_label else index
        entities.append((start, index + 1, label))
        open_label = label if tag[0] in "BI" else None
    return entities


def continues_entity(tag: str) -> bool:
    """Whether a tag belongs after an entity's first token. On the first, it is a stray."""
    return tag[0] in "IEL"


def entities_to_tags(entities: Iterable[tuple[int, int, str]], length: int) -> list[str]:
    """IOB2 tags for `length` tokens, from (start, end, label) entities that do not overlap."""
    tags = [OUTSIDE] * length
    for start, end, label in entities:
        tags[start:end] = [f"B-{label}", *[f"I-{label}"] * (end - start - 1)]
    return tags
