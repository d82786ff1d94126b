"""`spacy-vn-ta check-assets`: weasel itself passes over a missing or damaged asset."""

import hashlib
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

_DATA_VARIABLE = "${vars.data}/"


def check_assets(
    prefixes: Annotated[list[str], Argument(help="How the paths start, within the data folder.")],
    data: Annotated[Path, Option(help="The data folder.")] = Path("data"),
    project: Annotated[Path, Option(help="Lists the assets.", exists=True)] = Path("project.yml"),
) -> None:
    """Check that the files a workflow needs are there and whole, or say how to get them."""
    import srsly

    assets = {
        asset["dest"].removeprefix(_DATA_VARIABLE): asset
        for asset in srsly.read_yaml(project)["assets"]
    }
    problems = [
        f"{project} lists no asset under {prefix}"
        for prefix in prefixes
        if not any(name.startswith(prefix) for name in assets)
    ]
    for name, asset in assets.items():
        if name.startswith(tuple(prefixes)) and (problem := _inspect(data / name, asset)):
            problems.append(f"{data / name}: {problem}. {asset['description']}")
    if problems:
        sys.exit("\n".join(f"Error: {problem}" for problem in problems))


def _inspect(path: Path, asset: dict[str, str]) -> str | None:
    fetch = "spacy project assets" + (" --extra" if asset.get("extra") else "")
    if not path.is_file():
        return f"missing; run `{fetch}`" if "url" in asset else "missing; put the file there"
    if "checksum" in asset:
        with path.open("rb") as file:
            if hashlib.file_digest(file, "md5").hexdigest() != asset["checksum"]:
                return f"wrong checksum; delete it and run `{fetch}`"
    return None
