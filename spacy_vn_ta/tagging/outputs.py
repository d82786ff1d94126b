"""Which output each input goes to, and how an output survives a killed run.

Beside NAME lie two hidden files. `.NAME.partial` grows chunk by chunk and becomes NAME at the end.
`.NAME.stamp` holds a digest of all that the output is made from, then a digest of the output.
"""

import hashlib
import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from io import BytesIO
from itertools import islice
from pathlib import Path

import smart_open

from ..files import InputError, atomic_output
from .records import (
    FORMAT_OF_SUFFIX,
    STANDARD_STREAM,
    Chunk,
    Source,
    format_by_name,
    read_chunks,
    without_compression,
)
from .worker import digest_file


class Output:
    """One JSONL file, or standard output, and the inputs that go into it."""

    def __init__(self, path: Path, sources: list[Source]) -> None:
        self.path, self.sources = path, sources
        self._partial = hidden_beside(path, "partial")
        self._stamp = hidden_beside(path, "stamp")
        self._recipe = ""
        self._is_stream = path == STANDARD_STREAM

    def prepare(self, settings: str) -> bool:
        """Whether there is anything to do. Keeps only work done on the same bytes and settings."""
        if self._is_stream:
            return True
        if all(source.path != STANDARD_STREAM and source.path.is_file() for source in self.sources):
            inputs = [
                (source.name, format_by_name(source.path), digest_file(source.path))
                for source in self.sources
            ]
            self._recipe = hashlib.sha256(ascii((settings, inputs)).encode()).hexdigest()
        stamp = self._stamp.read_bytes().decode("latin-1").split() if self._stamp.exists() else []
        if stamp[:1] != [self._recipe]:
            self.discard()
        elif len(stamp) == 2 and self.path.is_file() and stamp[1] == digest_file(self.path):
            return False
        return True

    def remaining_chunks(self, on_kept: Callable[[Chunk], None]) -> Iterator[Chunk]:
        """The chunks that an earlier run did not write whole."""
        chunks = (chunk for source in self.sources for chunk in read_chunks(source))
        begun = not self._is_stream and self._partial.exists()
        with self._partial.open("r+b") if begun else BytesIO() as written:
            for chunk in chunks:
                start = written.tell()
                lines = islice(written, len(chunk.records))
                # After a power cut, the end of a file can be zeros.
                if sum(line[-1:] == b"\n" and 0 not in line for line in lines) < len(chunk.records):
                    written.truncate(start)
                    break
                on_kept(chunk)
            else:
                return
        yield chunk
        yield from chunks

    def write(self, lines: bytes) -> None:
        if self._is_stream:
            sys.stdout.buffer.write(lines)
            sys.stdout.buffer.flush()
            return
        if not self._partial.exists():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if self._recipe:
                self._stamp.write_text(self._recipe)
        with self._partial.open("ab") as file:
            file.write(lines)

    def finish(self) -> None:
        if self._is_stream:
            return
        self.write(b"")  # An empty input gives an empty file.
        if without_compression(self.path) == self.path:
            self._partial.replace(self.path)
        else:
            with (
                atomic_output(self.path) as draft,
                self._partial.open("rb") as plain,
                smart_open.open(draft, "wb") as compressed,
            ):
                shutil.copyfileobj(plain, compressed)
            self._partial.unlink()
        if self._recipe:
            self._stamp.write_text(f"{self._recipe} {digest_file(self.path)}")

    def discard(self) -> None:
        """Forget unfinished work. A finished file stays until a new one replaces it."""
        if not self._is_stream:
            self._partial.unlink(missing_ok=True)
            self._stamp.unlink(missing_ok=True)


def hidden_beside(path: Path, kind: str) -> Path:
    return path.parent / f".{path.name}.{kind}"


def plan_outputs(
    source: Path, target: Path, format: str | None, field: str
) -> tuple[list[Output], list[Path]]:
    """The outputs to make, and the files of a folder that are passed over for their kind."""
    passed_over: list[Path] = []
    if source == STANDARD_STREAM or not source.is_dir():
        if source != STANDARD_STREAM and not source.exists():
            raise InputError(source, "no such file or folder")
        if target.is_dir():
            target /= "stdin.jsonl" if source == STANDARD_STREAM else _output_name(source).name
        outputs = [Output(target, [Source(source, format, field)])]
    else:
        if target.exists() and target.samefile(source):
            raise InputError(target, "this is the input folder; name another for the output")
        files = _list_files(source, target)
        names = [name for name in files if format or format_by_name(name)]
        passed_over = [source / name for name in files if not (format or format_by_name(name))]
        if not names:
            kinds = ", ".join(FORMAT_OF_SUFFIX)
            raise InputError(source, f"no {kinds} files here; --format reads files of any name")
        if target == STANDARD_STREAM or (format_by_name(target) and not target.is_dir()):
            sources = [Source(source / name, format, field, name.as_posix()) for name in names]
            outputs = [Output(target, sources)]
        elif target.exists() and not target.is_dir():
            raise InputError(target, "a file is in the way; name a folder or a .jsonl file")
        else:
            outputs = [
                Output(target / output_name, [Source(source / name, format, field)])
                for name, output_name in zip(names, _output_names(names), strict=True)
            ]
    _refuse_overwrites(outputs)
    return outputs, passed_over


def _list_files(folder: Path, target: Path) -> list[Path]:
    """Names within the folder, but for hidden files and what earlier runs wrote to `target`."""
    names = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    root, target = folder.resolve(), target.resolve()

    def is_ours(path: Path) -> bool:
        return path.is_relative_to(target) and hidden_beside(path, "stamp").exists()

    return [
        name
        for name in names
        if not any(part.startswith(".") for part in name.parts)
        and not (target.is_relative_to(root) and is_ours(root / name))
    ]


def _output_name(name: Path) -> Path:
    plain = without_compression(name)
    return plain.with_suffix(".jsonl") if format_by_name(plain) else Path(f"{plain}.jsonl")


def _output_names(names: list[Path]) -> list[Path]:
    """a.txt gives a.jsonl, or a.txt.jsonl if there is an a.csv too."""
    short = [_output_name(name) for name in names]
    uses = Counter(str(name).casefold() for name in short)
    return [
        output if uses[str(output).casefold()] == 1 else Path(f"{name}.jsonl")
        for name, output in zip(names, short, strict=True)
    ]


def _refuse_overwrites(outputs: list[Output]) -> None:
    def identity(path: Path) -> object:
        return (path.stat().st_dev, path.stat().st_ino) if path.is_file() else path.resolve()

    inputs = {identity(source.path) for output in outputs for source in output.sources}
    taken = set()
    for path in (output.path for output in outputs if output.path != STANDARD_STREAM):
        if identity(path) in inputs:
            raise InputError(path, "this is an input, and would be overwritten")
        if path.exists() and (not path.is_file() or path.is_symlink()):
            raise InputError(path, "a folder, link or device is in the way; - is standard output")
        if path in taken:
            raise InputError(path, "two inputs would be written here; rename one")
        taken.add(path)
