"""The Python package: `encode_batch` beside the tokenizer peers, and training batches beside theirs."""

import json
import statistics
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from corpora import sample
from huggingface_hub import hf_hub_download
from install import install
from rows import ROWS
from table import markdown

NAMES = ["python", "batches"]
_HERE = Path(__file__).resolve().parent
_ENCODE_HEADINGS = ["Row", "Corpus", "Program", "Threads", "MB/s", "Spread", "50-byte call, µs"]
_BATCH_HEADINGS = ["Task", "Corpus", "Peer", "Ours, ms", "Spread", "Peer, ms", "Over peer"]
_ENCODE_NOTE = "- python: encode_batch on strings in memory, first pass, in MB of text a second."
_BATCH_NOTE = "- batches: processor time for 32 rows of 512 tokens, as tensors, on one core. BERT uncased."


def _last_line(command: Sequence[object]) -> Any:
    return json.loads(subprocess.check_output([*map(str, command)]).splitlines()[-1])


def _spread(seconds: Sequence[float]) -> str:
    return f"{(max(seconds) - min(seconds)) / statistics.median(seconds):.0%}"


@dataclass
class PythonRows:
    chosen: list[str]
    threads: list[int]
    repeats: int
    sample_megabytes: float
    _encoding: list[list[str]] = field(default_factory=list)
    _batches: list[list[str]] = field(default_factory=list)

    def measure(self, label: str, corpus: Path, scratch: Path) -> None:
        if "python" in self.chosen:
            print(f"Measuring python on {label}", file=sys.stderr)
            for row in ("bpe", "wordpiece"):
                self._encoding += [
                    [f"python, {row}", label, *line] for line in self._encode(row, corpus, scratch)
                ]
        if "batches" in self.chosen:
            print(f"Measuring batches on {label}", file=sys.stderr)
            script = [_HERE / "python/batches.py", corpus, scratch, self.repeats]
            for task in _last_line([_HERE.parent / "run", "python-with-torch", *script]):
                ours, theirs = zip(*task["seconds"], strict=True)
                our_time, their_time = statistics.median(ours) * 1e3, statistics.median(theirs) * 1e3
                figures = [
                    f"{our_time:.3f}",
                    _spread(ours),
                    f"{their_time:.2f}",
                    f"{their_time / our_time:.0f}x",
                ]
                self._batches.append([task["task"], label, task["peer"], *figures])

    def _encode(self, row: str, corpus: Path, scratch: Path) -> list[list[str]]:
        tokenizer = hf_hub_download(ROWS[row].model, "tokenizer.json")

        def run(python: str, library: str, file: Path, threads: int) -> Any:
            return _last_line([python, _HERE / "python/encode.py", library, tokenizer, file, threads])

        programs = {"tokenloom": (sys.executable, "tokenloom", corpus)}
        for peer in ROWS[row].peers:
            if installed := install(peer):
                file = sample(corpus, self.sample_megabytes, scratch) if peer.slow else corpus
                name = f"{peer.name} {installed.version}{', on a sample' if peer.slow else ''}"
                programs[name] = (installed.command[0], peer.name, file)
        runs: dict[tuple[str, int], list[Any]] = {
            (name, count): [] for name in programs for count in self.threads
        }
        for _ in range(self.repeats):
            for (name, count), found in runs.items():
                found.append(run(*programs[name], count))
        files = {file for _, _, file in programs.values()}
        expected = {file: run(sys.executable, "tokenloom", file, 1)["checksum"] for file in files}
        lines = []
        for (name, count), found in runs.items():
            seconds = [each["seconds"] for each in found]
            mark = "" if found[0]["checksum"] == expected[programs[name][2]] else " (ids differ)"
            speed = found[0]["bytes"] / 1e6 / statistics.median(seconds)
            call = statistics.median(each["call_seconds"] for each in found) * 1e6
            lines.append([name + mark, str(count), f"{speed:.1f}", _spread(seconds), f"{call:.2f}"])
        return lines

    def print_tables(self) -> None:
        for lines, headings, note in (
            (self._encoding, _ENCODE_HEADINGS, _ENCODE_NOTE),
            (self._batches, _BATCH_HEADINGS, _BATCH_NOTE),
        ):
            if lines:
                print(markdown(lines, headings), note, sep="\n\n", end="\n\n")
