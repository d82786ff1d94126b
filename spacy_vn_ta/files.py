"""Reading users' files, and writing ours whole or not at all."""

import lzma
import re
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import IO

MAX_LINE_LENGTH = 10_000_000
_NOT_UTF8 = re.compile("[\x00\udc80-\udcff]")


class InputError(ValueError):
    """Bad input, reported as `file:line: cause`."""

    def __init__(self, path: str | Path, cause: str, line: int | None = None) -> None:
        super().__init__(path, cause, line)
        self.path, self.cause, self.line = path, cause, line

    def __str__(self) -> str:
        where = self.path if self.line is None else f"{self.path}:{self.line}"
        return f"{where}: {self.cause}"


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Numbered lines of a plain or compressed UTF-8 file, without their line ends."""
    import smart_open

    try:
        with smart_open.open(path.absolute(), "rb") as stream:
            yield from decode_lines(stream, path)
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(path, getattr(error, "strerror", None) or str(error)) from error


def decode_lines(stream: IO[bytes], name: str | Path) -> Iterator[tuple[int, str]]:
    """As `read_lines`, from an open stream that errors call `name`."""
    # Bad bytes are escaped, not raised, so that the error can name their line.
    text = TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape")
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_LENGTH + 1), ""), 1):
        line = line.removesuffix("\n")
        if len(line) > MAX_LINE_LENGTH:
            raise InputError(name, f"line longer than {MAX_LINE_LENGTH:,} characters", number)
        if _NOT_UTF8.search(line):
            raise InputError(name, "not UTF-8 text; save the file as UTF-8", number)
        yield number, line


@contextmanager
def atomic_output(path: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """A scratch path to write a file or folder to, moved to `path` if the block succeeds.

    A folder's entries replace their namesakes in an existing folder; the rest are left alone.
    """
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError(path, "this is an input, and would be overwritten")
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".partial-") as scratch:
        draft = Path(scratch, path.name or "output")
        yield draft
        if path.exists() and path.is_dir() != draft.is_dir():
            raise InputError(path, f"a {'folder' if path.is_dir() else 'file'} is in the way")
        if not path.is_dir():
            draft.replace(path)
            return
        for entry in draft.iterdir():
            if (path / entry.name).is_dir():
                shutil.rmtree(path / entry.name)
            entry.replace(path / entry.name)
