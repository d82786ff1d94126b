"""`spacy-vn-ta train` and `fine-tune`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option

from .options import GpuId

TrainCorpus = Annotated[Path, Option("--train", help="The .spacy corpus to learn.", exists=True)]
DevCorpus = Annotated[Path, Option("--dev", help="The .spacy corpus to choose on.", exists=True)]
Output = Annotated[Path, Option("--output", "-o", help="The folder for model-best and model-last.")]
Vectors = Annotated[Path | None, Option(help="A vector file or folder.", exists=True)]
CONFIG_HELP = "vi, ta, transformer, vi_paper, ta_paper, or a .cfg file."
TAKES_OVERRIDES = {"allow_extra_args": True, "ignore_unknown_options": True}


def train(
    context: Context,
    config: Annotated[str, Argument(help=CONFIG_HELP)],
    train_corpus: TrainCorpus,
    dev_corpus: DevCorpus,
    output: Output,
    vectors: Vectors = None,
    gpu_id: GpuId = -1,
) -> None:
    """Run `spacy train` on one of the installed configs. Other options override its settings."""
    from ..training import runs

    runs.train(config, output, read_overrides(context, train_corpus, dev_corpus, vectors), gpu_id)


def fine_tune(
    context: Context,
    pipeline: Annotated[str, Argument(help="vi, ta, or a trained pipeline with a crf_ner.")],
    train_corpus: TrainCorpus,
    dev_corpus: DevCorpus,
    output: Output,
    gpu_id: GpuId = -1,
) -> None:
    """Go on training a pipeline on your corpus. Other options override its config."""
    from ..training import runs

    runs.fine_tune(pipeline, output, read_overrides(context, train_corpus, dev_corpus), gpu_id)


def read_overrides(
    context: Context, train_corpus: Path, dev_corpus: Path, vectors: Path | None = None
) -> dict[str, Any]:
    from spacy.cli._util import parse_config_overrides

    paths = {"paths.train": train_corpus, "paths.dev": dev_corpus, "paths.vectors": vectors}
    return {k: str(path) for k, path in paths.items() if path} | parse_config_overrides(
        context.args
    )


def ship(pipeline: Path, meta: Path, output: Path) -> None:
    """Put a trained pipeline into the package, as the `ready` workflow does."""
    from ..training import shipping

    shipping.ship(pipeline, meta, output)
