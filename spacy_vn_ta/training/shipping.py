"""A trained pipeline made ready to go inside the package."""

from pathlib import Path

import spacy
import srsly

from ..files import InputError, atomic_output
from ..loading import load_pipeline

MAX_BYTES = 12_000_000


def ship(pipeline: Path, meta: Path, output: Path) -> None:
    """Copy the pipeline without the training text's strings, and with the fields of `meta`."""
    trained = load_pipeline(pipeline)
    config = trained.config.copy()
    config["paths"] = dict.fromkeys(config["paths"])
    nlp = spacy.util.load_model_from_config(config)
    nlp.from_bytes(trained.to_bytes(exclude=["vocab"]), exclude=["vocab"])
    # Scores on the sample's dev split would pass for real ones.
    nlp.meta.pop("performance", None)
    nlp.meta.update(srsly.read_json(meta))
    with atomic_output(output, [pipeline]) as draft:
        nlp.to_disk(draft)
        size = sum(path.stat().st_size for path in draft.rglob("*") if path.is_file())
        if size > MAX_BYTES:
            raise InputError(pipeline, f"{size:,} bytes; a ready pipeline may have {MAX_BYTES:,}")
