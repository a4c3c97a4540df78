"""Times contenders in turn, each run in a fresh process."""

import json
import shutil
import statistics
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal


@dataclass
class Contender:
    name: str
    kind: Literal["ours", "floor", "peer", "baseline"]
    threads: int
    input: Path
    command: list[str]
    difference: str = ""  # How its results differ from ours.
    most_runs: int | None = None
    seconds: list[float] = field(default_factory=list)
    peak_bytes: int = 0
    written_bytes: int = 0

    def speed(self) -> float:
        """The median, in MB of the input file a second."""
        return self.input.stat().st_size / 1e6 / statistics.median(self.seconds)

    def spread(self) -> float:
        return (max(self.seconds) - min(self.seconds)) / statistics.median(self.seconds)


def run_once(command: Sequence[str], output: Path) -> tuple[float, int]:
    """Seconds and peak bytes. A command that prints its own seconds is taken at its word."""
    shutil.rmtree(output, ignore_errors=True)
    output.mkdir()
    launcher = [sys.executable, "-S", str(Path(__file__).with_name("launcher.py"))]
    reports = [json.loads(line) for line in subprocess.check_output([*launcher, *command]).splitlines()]
    return reports[0]["seconds"], reports[-1]["peak_bytes"]


def alternate(contenders: Sequence[Contender], repeats: int, output: Path) -> None:
    """Taking turns spreads a machine's slow spells over all of them."""
    for _ in range(repeats):
        for contender in contenders:
            if len(contender.seconds) == contender.most_runs:
                continue
            seconds, peak_bytes = run_once(contender.command, output)
            contender.seconds.append(seconds)
            contender.peak_bytes = max(contender.peak_bytes, peak_bytes)
