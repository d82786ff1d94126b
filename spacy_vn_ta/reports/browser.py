"""The data behind a page's list of cases, which `browser.js` filters and draws."""

from collections.abc import Sequence
from typing import Any

from ..analysis.cases import Case, group_alike, pieces
from .sheet import type_name


def browser_data(
    cases: Sequence[Case], sides: Sequence[str], types: Sequence[str]
) -> dict[str, Any]:
    """Cases cut into pieces here, since JavaScript counts offsets in other units."""
    rows = [
        {key: case.get(key) for key in ("types", "location", "before", "after", "score")}
        | {"readings": [list(pieces(case, side)) for side in sides]}
        for case in cases
    ]
    for rank, like in enumerate(group_alike(cases, sides)):
        for index in like:
            rows[index]["group"] = rank
    return {
        "sides": [side.capitalize() for side in sides],
        "types": {name: type_name(name) for name in types},
        "cases": rows,
    }
