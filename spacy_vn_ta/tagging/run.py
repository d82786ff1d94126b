"""A whole run of `tag`."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock, Timeout

from ..files import InputError
from .outputs import Output, hidden_beside, plan_outputs
from .records import STANDARD_STREAM, Chunk, without_compression
from .scheduling import Task, tag_locally, tag_on_cluster
from .worker import identify_pipeline


@dataclass
class Tally:
    """How far a run is. `total_bytes` is None for compressed or piped input."""

    total_bytes: int | None
    passed_over: list[Path]
    bytes: int = 0
    records: int = 0
    entities: int = 0
    bad_records: int = 0
    resumed_records: int = 0
    skipped_files: int = 0


def tag_files(
    pipeline: str | Path,
    source: str | Path,
    target: str | Path,
    *,
    format: str | None = None,
    field: str = "text",
    processes: int = 1,
    scheduler: str | None = None,
    gpu_id: int = -1,
    on_bad_record: Callable[[InputError], None] | None = None,
    on_progress: Callable[[Tally], None] = lambda tally: None,
) -> Tally:
    """Tag a file, a folder or "-" into JSONL, going on from where an earlier call stopped.

    A bad record raises InputError, unless `on_bad_record` is given to be told of it.
    More than one process needs the usual `if __name__ == "__main__"` guard in a script.
    """
    if format not in (None, "text", "jsonl", "csv"):
        raise ValueError(f"Unknown format {format!r}: expected text, jsonl or csv")
    outputs, passed_over = plan_outputs(Path(source), Path(target), format, field)
    tagger = identify_pipeline(pipeline, gpu_id)
    versions = version("spacy_vn_ta"), version("spacy")
    settings = repr((tagger.digest, versions, format, field, on_bad_record is None))
    tally = Tally(_total_bytes(outputs), passed_over)
    unreadable: list[tuple[Output, InputError]] = []

    def count_kept(chunk: Chunk) -> None:
        tally.bytes += chunk.size
        tally.resumed_records += len(chunk.records)
        on_progress(tally)

    def read_tasks() -> Iterator[Task[Output]]:
        for output in outputs:
            if not output.prepare(settings):
                tally.bytes += _total_bytes([output]) or 0
                tally.skipped_files += 1
                on_progress(tally)
                continue
            try:
                yield from ((output, chunk) for chunk in output.remaining_chunks(count_kept))
            except InputError as error:
                # Raised later: reading runs ahead, and the files before this one must be finished.
                unreadable.append((output, error))
                return
            yield output, None

    if scheduler:
        results = tag_on_cluster(tagger, read_tasks(), scheduler)
    else:
        results = tag_locally(tagger, read_tasks(), processes if gpu_id < 0 else 1)
    with _sole_writer(Path(target), outputs[0].path == Path(target)), closing(results):
        for (output, chunk), tagged in results:
            if chunk is None or tagged is None:
                output.finish()
                continue
            for problem in tagged.problems:
                if on_bad_record is None:
                    output.discard()
                    raise problem
                on_bad_record(problem)
            output.write(tagged.lines)
            tally.bytes += chunk.size
            tally.records += len(chunk.records) - len(tagged.problems)
            tally.entities += tagged.entities
            tally.bad_records += len(tagged.problems)
            on_progress(tally)
        for output, error in unreadable:
            output.discard()
            raise error
    return tally


def _total_bytes(outputs: list[Output]) -> int | None:
    paths = [source.path for output in outputs for source in output.sources]
    if all(path.is_file() and path == without_compression(path) for path in paths):
        return sum(path.stat().st_size for path in paths)
    return None


@contextmanager
def _sole_writer(target: Path, is_file: bool) -> Iterator[None]:
    """Two runs appending to one partial file would mix their records."""
    if target == STANDARD_STREAM:
        yield
        return
    path = hidden_beside(target, "lock") if is_file else target / ".tag.lock"
    try:
        lock = FileLock(path).acquire(blocking=False)
    except Timeout as error:
        raise InputError(target, "another run is writing here") from error
    try:
        with lock:
            yield
    finally:
        path.unlink(missing_ok=True)
