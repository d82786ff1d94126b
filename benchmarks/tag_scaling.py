"""`tag` on one process against several, and its memory on a long stream of ever-new words.

python benchmarks/tag_scaling.py vi news.txt.xz --speed-mb 100 --memory-mb 1000
"""

import filecmp
import random
import string
import sys
import tempfile
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

import psutil
import typer

from spacy_vn_ta.files import read_lines


def write_input(lines: list[str], path: Path, megabytes: float, new_word_every: int = 0) -> int:
    """Repeat the lines up to a size. Returns how many invented words were mixed in."""
    rng = random.Random(0)
    invented = owed = 0
    with path.open("wb") as file:
        for line in cycle(lines):
            if new_word_every:
                count, owed = divmod(owed + len(line), new_word_every)
                words = ("".join(rng.choices(string.ascii_lowercase, k=9)) for _ in range(count))
                line = " ".join([line, *words])
                invented += count
            file.write(f"{line}\n".encode())
            if file.tell() >= megabytes * 1e6:
                break
    return invented


def run_tag(pipeline: str, source: Path, target: Path, processes: int) -> tuple[float, list[int]]:
    """Seconds from start to exit, and samples of the memory of all the command's processes."""
    command = [sys.executable, "-m", "spacy_vn_ta", "tag", pipeline, str(source), str(target)]
    start = time.perf_counter()
    process = psutil.Popen([*command, "--processes", str(processes)])
    samples = []
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            samples.append(sum(member.memory_info().rss for member in family))
        time.sleep(0.2)
    if process.returncode:
        sys.exit(process.returncode)
    return time.perf_counter() - start, samples


def main(
    pipeline: str, text: Path, processes: int = 2, speed_mb: float = 100, memory_mb: float = 1000
) -> None:
    """A size of 0 leaves that measurement out."""
    lines = list(islice((line for _, line in read_lines(text) if line.strip()), 1_000_000))
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "input.txt")
        if speed_mb:
            write_input(lines, source, speed_mb)
            one, many = Path(scratch, "one.jsonl"), Path(scratch, "many.jsonl")
            alone, _ = run_tag(pipeline, source, one, 1)
            together, _ = run_tag(pipeline, source, many, processes)
            print(f"{speed_mb:g} MB, start-up included: 1 process {alone:.1f} s,", end=" ")
            print(f"{processes} processes {together:.1f} s, {alone / together:.2f}x")
            print(f"Identical output: {filecmp.cmp(one, many, shallow=False)}")
        if memory_mb:
            invented = write_input(lines, source, memory_mb, new_word_every=200)
            seconds, samples = run_tag(pipeline, source, Path(scratch, "long.jsonl"), processes)
            print(f"{memory_mb:g} MB with {invented:,} new words: {seconds:.1f} s")
            for percent in (10, 25, 50, 75, 100):
                peak = max(samples[: len(samples) * percent // 100 + 1])
                print(f"Peak memory of all processes, {percent}% into the run: {peak / 1e6:.0f} MB")


if __name__ == "__main__":
    typer.run(main)
