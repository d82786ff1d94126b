"""`tag`: find the entities in files of text."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ..files import InputError
from .options import GpuId

if TYPE_CHECKING:
    from ..tagging import Tally


def tag(
    pipeline: Annotated[str, typer.Argument(help="vi, ta, a pipeline's folder or its package.")],
    source: Annotated[
        Path,
        typer.Argument(
            metavar="INPUT",
            help="Text (one record a line), JSONL or CSV, plain or compressed; "
            "a folder of them; or - for standard input.",
        ),
    ],
    target: Annotated[
        Path,
        typer.Argument(
            metavar="OUTPUT",
            help="A .jsonl file, a folder for one file per input, or - for standard output.",
        ),
    ],
    format: Annotated[
        Literal["text", "jsonl", "csv"] | None,
        typer.Option(help="The input's format.", show_default="by the file's name"),
    ] = None,
    field: Annotated[str, typer.Option(help="The JSON field or CSV column to tag.")] = "text",
    keep_going: Annotated[
        bool,
        typer.Option("--keep-going", help="Write an error line for a bad record, and go on."),
    ] = False,
    processes: Annotated[
        int | None,
        typer.Option(min=1, help="The most processes to use.", show_default="one per core"),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(help="Run on the Dask cluster with this scheduler address.")
    ] = None,
    gpu_id: GpuId = -1,
) -> None:
    """Find the entities in text, JSONL or CSV, and write them as JSONL.

    Run the same command again to go on with an interrupted run.
    """
    from joblib import cpu_count
    from rich.console import Console
    from rich.progress import Progress, TimeElapsedColumn

    from ..tagging import tag_files

    console = Console(stderr=True)
    with Progress(
        *Progress.get_default_columns(),
        TimeElapsedColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        # Records and the bar would overwrite each other on one screen.
        disable=not console.is_terminal or (str(target) == "-" and Console().is_terminal),
    ) as progress:
        bar = progress.add_task("Loading", total=None)
        logged = 0

        def show_progress(tally: "Tally") -> None:
            nonlocal logged
            done = f"{tally.records + tally.resumed_records:,} records"
            progress.update(bar, description=done, completed=tally.bytes, total=tally.total_bytes)
            if progress.disable and tally.bytes >= logged + 20_000_000:
                logged = tally.bytes
                console.out(f"{done}, {tally.bytes / 1e6:,.0f} MB", highlight=False)

        def warn(problem: InputError) -> None:
            console.out(f"Bad record: {problem}", highlight=False)

        tally = tag_files(
            pipeline,
            source,
            target,
            format=format,
            field=field,
            processes=processes or cpu_count(),
            scheduler=scheduler,
            gpu_id=gpu_id,
            on_bad_record=warn if keep_going else None,
            on_progress=show_progress,
        )
    for path in tally.passed_over:
        typer.echo(f"Not read, as its format is unknown (see --format): {str(path)!r}", err=True)
    counts = {
        "Records tagged": tally.records,
        "entities": tally.entities,
        "bad records": tally.bad_records or None,
        "records kept from an interrupted run": tally.resumed_records or None,
        "finished files skipped": tally.skipped_files or None,
    }
    typer.echo("; ".join(f"{k}: {n:,}" for k, n in counts.items() if n is not None), err=True)
