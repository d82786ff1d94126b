"""The text files in a file, a folder or an archive. Nothing is unpacked to disk."""

import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from io import BytesIO
from pathlib import Path

from ..files import InputError, decode_lines, read_lines
from .records import Lines

MAX_UNPACKED_BYTES = 200_000_000
MAX_MEMBERS = 200_000

_archive = re.compile(r"(?i)\.(zip|tar|tgz|tar\.(gz|bz2|xz))$")
_clutter = re.compile(
    r"(?i)(^|/)(\.[^./]|__MACOSX/|(readme|licen[cs]e|thumbs\.db|desktop\.ini)[^/]*$)"
)
# zipfile raises RuntimeError for a password and for an unknown method of compression.
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, lzma.LZMAError, zlib.error),
    *(EOFError, OSError, RuntimeError),
)


def text_files(path: Path, members: Sequence[str] = ()) -> Iterator[tuple[str, Lines]]:
    """The name and numbered lines of each file, in order of name.

    members: patterns such as `*train*`, of which a file in a folder or archive must match one.
    """
    found = False
    for file in files_under(path):
        if _archive.search(file.name):
            for member, content in sorted(_unpack(file, members)):
                name, found = f"{file}/{member}", True
                yield name, decode_lines(BytesIO(content), name)
        elif file == path or _wanted(file.relative_to(path).as_posix(), members):
            found = True
            yield str(file), read_lines(file)
    if not found:
        raise InputError(path, f"no file matches {' or '.join(members)}" if members else "no files")


def files_under(path: Path) -> list[Path]:
    """The file itself, or a folder's files without the clutter that desktops leave there."""
    if not path.exists():
        raise InputError(path, "no such file or folder")
    if not path.is_dir():
        return [path]
    files = (file for file in path.rglob("*") if file.is_file())
    return sorted((file for file in files if _wanted(file.relative_to(path).as_posix())), key=str)


def _wanted(name: str, members: Sequence[str] = ()) -> bool:
    matches = (fnmatchcase(name, glob) or fnmatchcase(name, f"*/{glob}") for glob in members)
    return not _clutter.search(name) and (not members or any(matches))


def _unpack(path: Path, members: Sequence[str]) -> list[tuple[str, bytes]]:
    try:
        if path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as zipped:
                entries = zipped.infolist()
                _check_size(path, (entry.file_size for entry in entries))
                return [
                    (entry.filename, zipped.read(entry))
                    for entry in entries
                    if not entry.is_dir() and _wanted(entry.filename, members)
                ]
        with tarfile.open(path) as tar:
            _check_size(path, (item.size for item in tar))
            return [
                (item.name, stream.read())
                for item in tar
                if item.isfile() and _wanted(item.name, members)
                if (stream := tar.extractfile(item))
            ]
    except _DAMAGE as error:
        cause = str(error).partition("\n")[0].rstrip(":")
        raise InputError(path, f"cannot read this archive: {cause}") from error


def _check_size(path: Path, sizes: Iterable[int]) -> None:
    total = 0
    for count, size in enumerate(sizes, 1):
        total += size
        if total > MAX_UNPACKED_BYTES:
            raise InputError(path, f"unpacks to more than {MAX_UNPACKED_BYTES:,} bytes")
        if count > MAX_MEMBERS:
            raise InputError(path, f"holds more than {MAX_MEMBERS:,} files")
