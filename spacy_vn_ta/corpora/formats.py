"""The formats that we read, and how to tell them apart."""

import re
from collections.abc import Sequence
from typing import Literal

from ..text.tags import is_tag
from .columns import split_cells
from .vlsp2018 import MARKUP

Format = Literal["vlsp2016", "vlsp2018", "fire", "conll", "jsonl"]

_LINES_SAMPLED = 100
_json_object = re.compile(r'\{\s*"[^"]*"\s*:')
_tweet = re.compile(r"[A-Za-z_ :]*[0-9]{6,}\t[^\t]*\t.")


def guess_format(name: str, lines: Sequence[tuple[int, str]]) -> Format | None:
    """The format whose unmistakable signs a file has, if any."""
    head = [line.strip() for _, line in lines[:_LINES_SAMPLED] if line.strip()]
    if not head:
        return None
    if _json_object.match(head[0]):
        return "jsonl"
    if name.lower().endswith(".muc") or any(MARKUP.search(line) for _, line in lines):
        return "vlsp2018"
    tagged = [line for line in head if any(map(is_tag, split_cells(line)[1:]))]
    if "<s>" in head and any(len(split_cells(line)) >= 4 for line in tagged):
        return "vlsp2016"
    if 2 * len(tagged) > len(head):
        return "conll"
    return "fire" if all(map(_tweet.match, head)) else None
