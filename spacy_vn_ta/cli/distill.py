"""`spacy-vn-ta distill`."""

from functools import cache, partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from ..files import InputError, read_lines
from ..loading import blank, load_pipeline
from .options import GpuId, Lang
from .progress import stage_bars
from .train import CONFIG_HELP, DevCorpus, Output, TrainCorpus, Vectors, read_overrides

# About six passes over the labelled text.
_WORDS_PER_STEP, _LEAST_STEPS = 200, 5000


def distill(
    context: Context,
    teacher: Annotated[str, Argument(help="The pipeline whose labels the student learns.")],
    texts: Annotated[list[str], Argument(help="Unlabelled text, plain or compressed.")],
    lang: Lang,
    train_corpus: TrainCorpus,
    dev_corpus: DevCorpus,
    output: Output,
    config: Annotated[str, Option(help=f"{CONFIG_HELP} By default, the language's.")] = "",
    vectors: Vectors = None,
    exclude: Annotated[
        list[Path] | None,
        Option(help="A corpus to keep out of the text, as --dev is. Repeatable.", exists=True),
    ] = None,
    words: Annotated[int, Option(help="How many words to label.", min=1)] = 1_000_000,
    labels: Annotated[
        Path | None, Option(help="Where to keep the teacher's labels. By default, OUTPUT/labels.")
    ] = None,
    steps: Annotated[
        int | None,
        Option(
            help="Steps on the teacher's and gold labels.",
            min=0,
            show_default=f"{_LEAST_STEPS:,}, or one per {_WORDS_PER_STEP} words",
        ),
    ] = None,
    gold_steps: Annotated[int, Option(help="Steps on the gold labels after that.", min=1)] = 400,
    gpu_id: GpuId = -1,
) -> None:
    """Train a small model on a teacher's labels, then on gold. A rerun resumes the labelling.

    Other options override the student's config. With --steps 0 the text is only labelled.
    """
    from ..corpora.held_out import index_sentences
    from ..tagging.worker import identify_pipeline
    from ..training.distillation import label_passages, train_student
    from ..training.runs import find_config
    from ..training.selection import select_passages

    # Click hands unknown options to the last argument that can take them.
    n_files = next((i for i, text in enumerate(texts) if text.startswith("--")), len(texts))
    files, context.args = [Path(text) for text in texts[:n_files]], texts[n_files:]
    overrides = read_overrides(context, train_corpus, dev_corpus, vectors)
    config = str(find_config(config or lang))
    for file in files:
        if not file.is_file():
            raise InputError(file, "no such file")

    held_out = index_sentences([dev_corpus, *(exclude or [])], lang)
    lines = (line for file in files for _, line in read_lines(file))
    labels = labels or output / "labels"
    with stage_bars() as report:
        n_words = label_passages(
            cache(partial(load_pipeline, teacher, gpu_id)),
            identify_pipeline(teacher, gpu_id).digest,
            select_passages(blank(lang), lines, held_out, words),
            labels,
            lambda done: report("Labelling words", min(done, words), words),
        )
    if not n_words:
        raise InputError(" ".join(texts[:n_files]), "no sentences to label")
    print(f"{labels} holds {n_words:,} labelled words.")
    if steps is None:
        steps = max(n_words // _WORDS_PER_STEP, _LEAST_STEPS)
    if steps:
        schedule = {"training.max_steps": steps, "training.eval_frequency": max(steps // 6, 1)}
        train_student(config, labels, output, schedule | overrides, gold_steps, gpu_id)
