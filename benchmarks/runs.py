"""Training runs that the benchmarks share. A finished run is kept, and reused."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import psutil

RUNS = Path("training/benchmark")
ONE_THREAD = os.environ | dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
_EVALUATION = re.compile(r"\s*\d+\s+\d+\s.*?([\d.]+)\s+[\d.]+\s+[\d.]+\s+[\d.]+\s*$")


def train(name: str, config: str | Path, corpus: str, *overrides: object) -> Path:
    """`spacy train` on one thread. Beside the pipeline, progress.json has its costs."""
    folder = RUNS / name
    if not (folder / "progress.json").exists():
        paths = [f"--paths.{part}=corpus/{corpus}/{part}.spacy" for part in ("train", "dev")]
        arguments = ["train", config, *paths, "-o", folder, *overrides]
        (folder / "progress.json").write_text(json.dumps(_watch(arguments)))
    return folder / "model-best"


def _watch(arguments: Sequence[object]) -> dict[str, Any]:
    """The CPU seconds at which each dev F1 was reached, and the peak memory."""
    command = [sys.executable, "-u", "-m", "spacy", *map(str, arguments)]
    print(*command[3:], file=sys.stderr)
    evaluations, log = [], []
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True, env=ONE_THREAD) as process:
        for line in process.stdout:
            log.append(line)
            if match := _EVALUATION.match(line):
                evaluations.append((sum(process.cpu_times()[:2]), float(match[1])))
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("".join(log))
    seconds = usage.ru_utime + usage.ru_stime
    return {"evaluations": evaluations, "seconds": seconds, "peak_mb": usage.ru_maxrss / 1024}


def progress(name: str) -> dict[str, Any]:
    return json.loads((RUNS / name / "progress.json").read_text())


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*names: str) -> None:
    print_row(*names)
    print("|---" * len(names) + "|")
