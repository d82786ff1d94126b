"""Where chunks are tagged: in this process, in a pool of processes, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from functools import partial
from itertools import chain
from typing import Any, TypeVar

from ..files import InputError
from .records import Chunk
from .worker import Pipeline, Tagged, tag_chunk

# A process takes seconds to start, so it must have at least this much to do.
BYTES_PER_PROCESS = 1_000_000
CONNECT_SECONDS = 30
_CHUNKS_AHEAD_PER_WORKER = 4

Owner = TypeVar("Owner")
# A task without a chunk is a marker, which comes back in its turn with no result.
Task = tuple[Owner, Chunk | None]
Results = Generator[tuple[Task[Owner], Tagged | None], None, None]


def tag_locally(pipeline: Pipeline, tasks: Iterator[Task[Owner]], processes: int) -> Results[Owner]:
    """Each task with its result, in order, on as many processes as the input is worth."""
    ahead: deque[Task[Owner]] = deque()
    size = 0
    for task in tasks if processes > 1 else ():
        ahead.append(task)
        size += task[1].size if task[1] else 0
        if size >= processes * BYTES_PER_PROCESS:
            break
    processes = min(processes, size // BYTES_PER_PROCESS)
    tasks = chain((ahead.popleft() for _ in range(len(ahead))), tasks)
    if processes <= 1:
        for owner, chunk in tasks:
            yield (owner, chunk), tag_chunk(pipeline, chunk) if chunk else None
        return

    # Spawned, because torch can hang in a forked process.
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(processes, context, initializer=_follow_parent)
    try:
        yield from _in_order(
            lambda chunk: pool.submit(tag_chunk, pipeline, chunk), tasks, lambda: processes
        )
    except BrokenProcessPool as error:
        raise ChildProcessError(
            "a worker process died, perhaps for lack of memory; "
            "run again with fewer --processes to go on from here"
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def tag_on_cluster(
    pipeline: Pipeline, tasks: Iterator[Task[Owner]], address: str
) -> Results[Owner]:
    """As `tag_locally`. Dask gives the chunks of a lost worker to the others."""
    try:
        from distributed import Client, KilledWorker
        from distributed.client import FutureCancelledError
    except ImportError as error:
        raise InputError(address, "Dask is missing: pip install 'spacy_vn_ta[dask]'") from error
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(address, f"cannot reach a Dask scheduler: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
            submit = partial(client.submit, tag_chunk, pipeline, pure=False)
            yield from _in_order(submit, tasks, lambda: len(client.nthreads()))
        except (KilledWorker, FutureCancelledError, TimeoutError) as error:
            raise InputError(address, " ".join(str(error).split())) from error


def _in_order(
    submit: Callable[[Chunk], Any], tasks: Iterator[Task[Owner]], count_workers: Callable[[], int]
) -> Results[Owner]:
    """Reads only a few chunks ahead of the oldest unfinished one, so memory stays flat."""
    pending: deque[tuple[Task[Owner], Any]] = deque()

    def finish_oldest() -> tuple[Task[Owner], Tagged | None]:
        task, future = pending.popleft()
        return task, None if future is None else future.result()

    for count, task in enumerate(tasks):
        if count % 100 == 0:  # A cluster can grow.
            window = _CHUNKS_AHEAD_PER_WORKER * max(count_workers(), 1)
        pending.append((task, task[1] and submit(task[1])))
        while len(pending) > window:
            yield finish_oldest()
    while pending:
        yield finish_oldest()


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""

    def wait_and_exit() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait_and_exit, daemon=True).start()
