"""What a worker does: load the pipeline once, then turn chunks into lines of output."""

import hashlib
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..files import InputError
from ..loading import find_pipeline, load_pipeline
from .records import Chunk, add_field, describe_bad_record, parse_record

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

# A word costs spaCy about 1 kB. Past this many, new ones are forgotten after each chunk;
# not from the start, because the tokenizer caches nothing inside a memory zone.
MAX_NEW_WORDS = 100_000

# JSON can hold half of an emoji, as in a truncated tweet, and spaCy cannot.
_surrogate = re.compile("[\ud800-\udfff]")
# A Dask worker may have several threads, and a pipeline is not safe to share.
_pipeline_in_use = threading.Lock()


@dataclass(frozen=True)
class Pipeline:
    """What a worker needs in order to load the very same pipeline."""

    name: str
    digest: str
    gpu_id: int


@dataclass(frozen=True)
class Tagged:
    """A chunk's output, in which each bad record has a line that describes it."""

    lines: bytes
    entities: int
    problems: list[InputError]


def identify_pipeline(name: str | Path, gpu_id: int) -> Pipeline:
    folder = find_pipeline(name)
    if folder == Path(name):
        # A cluster's workers have another working directory.
        name = folder.resolve()
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        if path.is_file() and path.suffix != ".pyc":
            digest.update(f"{path.relative_to(folder).as_posix()} {digest_file(path)}".encode())
    return Pipeline(str(name), digest.hexdigest(), gpu_id)


def digest_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def tag_chunk(pipeline: Pipeline, chunk: Chunk) -> Tagged:
    with _pipeline_in_use:
        nlp, word_limit = _load(pipeline)
        lines, texts, problems = [], {}, []
        for place, (number, raw) in enumerate(chunk.records):
            try:
                text, line = parse_record(raw, chunk)
                if len(text) > nlp.max_length:
                    raise ValueError(f"text longer than {nlp.max_length:,} characters")
                texts[place] = _surrogate.sub("\ufffd", text)
            except ValueError as error:
                problems.append(InputError(chunk.source.path, str(error), number))
                line = describe_bad_record(raw, problems[-1])
            lines.append(line)

        entities = 0
        with _one_thread(), nlp.memory_zone() if len(nlp.vocab) > word_limit else nullcontext():
            for place, doc in zip(texts, nlp.pipe(texts.values()), strict=True):
                found = _describe_entities(doc)
                entities += len(found)
                lines[place] = add_field(lines[place], "ents", found)
    return Tagged(_join_lines(lines), entities, problems)


@lru_cache(maxsize=1)
def _load(pipeline: Pipeline) -> tuple["Language", int]:
    nlp = load_pipeline(pipeline.name, pipeline.gpu_id)
    if identify_pipeline(pipeline.name, pipeline.gpu_id) != pipeline:
        raise InputError(pipeline.name, "a worker found other files here than the run began with")
    return nlp, len(nlp.vocab) + MAX_NEW_WORDS


@contextmanager
def _one_thread() -> Iterator[None]:
    """Processes are faster than threads here, and the sums come out the same on every worker."""
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with _thread_pools().limit(limits=1):
            yield
    finally:
        torch.set_num_threads(threads)


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _describe_entities(doc: "Doc") -> list[dict[str, Any]]:
    user_data: dict[Any, Any] = doc.user_data
    entities = []
    for entity in doc.ents:
        start, end = entity.start_char, entity.end_char
        # Where `ent._.score` is kept; the extension itself may not be registered.
        score = user_data.get(("._.", "score", start, end))
        score = None if score is None else round(float(score), 4)
        entities.append({"start": start, "end": end, "label": entity.label_, "score": score})
    return entities


def _join_lines(lines: list[str]) -> bytes:
    text = "".join(f"{line}\n" for line in lines)
    # JSON allows these in a string, but `str.splitlines` would cut the record there.
    for separator in "\x85\u2028\u2029":
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return text.encode(errors="backslashreplace")
