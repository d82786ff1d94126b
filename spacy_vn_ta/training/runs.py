"""`spacy train` with our installed configs, from nothing or from a trained pipeline."""

import sys
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

import spacy
from spacy.cli._util import show_validation_error
from spacy.training.initialize import init_nlp
from spacy.training.loop import train as run_training_loop
from thinc.api import Config

from ..files import InputError
from ..loading import find_pipeline, use_gpu

# A trained model needs few and small steps; more would only make it forget.
FINE_TUNING = {
    "training.max_steps": 600,
    "training.eval_frequency": 50,
}
_FINE_TUNING_RATE_SHARE = 0.5


def installed_configs() -> dict[str, Path]:
    folder = Path(str(files("spacy_vn_ta.configs")))
    return {path.stem: path for path in sorted(folder.glob("*.cfg"))}


def find_config(name: str) -> Path:
    """One of ours by name, or the path of any config file."""
    path = installed_configs().get(name, Path(name))
    if not path.is_file():
        known = ", ".join(installed_configs())
        raise InputError(name, f"not a config: expected one of {known}, or a .cfg file")
    return path


def train(config: str, output: Path, overrides: Mapping[str, Any], gpu_id: int = -1) -> None:
    """Train from nothing. `overrides` are spaCy's, such as `{"paths.train": ...}`."""
    _run(load_config(find_config(config), overrides), output, gpu_id)


def fine_tune(pipeline: str, output: Path, overrides: Mapping[str, Any], gpu_id: int = -1) -> None:
    """Go on training a pipeline's `crf_ner` by its own config, adding any new labels."""
    source = find_pipeline(pipeline)
    if source.resolve().parent == output.resolve():
        raise InputError(output, "holds the pipeline to start from, which would be overwritten")
    original = spacy.util.load_config(source / "config.cfg")
    names = [name for name, c in original["components"].items() if c.get("factory") == "crf_ner"]
    if not names:
        raise InputError(pipeline, "has no crf_ner component to go on training")
    defaults: dict[str, Any] = dict(FINE_TUNING)
    schedule = original["training"]["optimizer"].get("learn_rate")
    if isinstance(schedule, dict) and "initial_rate" in schedule:
        rate = schedule["initial_rate"] * _FINE_TUNING_RATE_SHARE
        defaults["training.optimizer.learn_rate.initial_rate"] = rate
    config = load_config(source / "config.cfg", {**defaults, **overrides})
    for name in config["components"]:
        config["components"][name] = {"source": str(source)}
    has_vectors = spacy.util.load_meta(source / "meta.json").get("vectors", {}).get("width")
    config["initialize"].update(components={}, vectors=str(source) if has_vectors else None)
    config["training"]["frozen_components"] = [n for n in config["components"] if n not in names]
    _run(config, output, gpu_id)


def load_config(path: Path, overrides: Mapping[str, Any]) -> Config:
    with show_validation_error(path):
        return spacy.util.load_config(path, overrides=dict(overrides), interpolate=False)


def _run(config: Config, output: Path, gpu_id: int) -> None:
    use_gpu(gpu_id)
    with show_validation_error(hint_fill=False):
        nlp = init_nlp(config, use_gpu=gpu_id)
        output.mkdir(parents=True, exist_ok=True)
        run_training_loop(nlp, output, use_gpu=gpu_id, stdout=sys.stdout, stderr=sys.stderr)
