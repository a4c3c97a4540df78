"""Decides who runs in one match, on which text, and how often."""

import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from inputs import NOTHING, Corpus, Input
from install import CACHE, install
from measure import Contender, RunError, Runner
from models import MODELS, file_for
from peers import PEERS, REFERENCES, Peer
from results import Kind, Result, Results
from rows import Row
from trials import OURS, Task, Trial, Trials

# A peer gets every repeat and thread count if its trial was within this factor of the best equal one.
_CLOSE = 1.3
# The others get one run, and only a sample if their trial took longer than this.
_LONG_SECONDS = 0.5


@dataclass(frozen=True)
class Setting:
    runner: Runner
    trials: Trials
    results: Results
    peers: list[Peer]
    threads: list[int]
    sample_megabytes: float
    also_avx2: bool
    only_close_peers: bool


def close_trials(trials: list[Trial]) -> list[Trial]:
    best = max((trial.rate for trial in trials if not trial.difference), default=0)
    return [trial for trial in trials if trial.rate * _CLOSE >= best]


@dataclass(frozen=True)
class Lineup:
    setting: Setting
    row: Row
    model: str
    vocabulary: Path
    corpus: Corpus

    def contenders(self) -> list[Contender]:
        return [*self._ours(), *self._floor(), *self._peers(), *self._reference()]

    @property
    def _threads(self) -> list[int]:
        return self.setting.threads if self.row.threaded else [1]

    def _input(self, task: str, sampled: bool = False) -> Input:
        if task.startswith("start"):
            return NOTHING
        if self.row.sample_megabytes:
            text = self.corpus.sample(self.row.sample_megabytes)
            shaped = text.ids(self.vocabulary) if task == "decode" else text.pieces(self.row.call_bytes)
            return replace(shaped, sampled=False)
        text = self.corpus.sample(self.setting.sample_megabytes) if sampled else self.corpus
        return text.strings if task == "batch" else text.plain_text if task == "train" else text.json_lines

    def _job(self, job: str, threads: int) -> tuple[str, ...]:
        files = [
            str(self.corpus.file),
            f"--tokenizer={self.vocabulary}",
            f"--output={self.setting.runner.output}/out",
        ]
        return (os.environ["TOKENLOOM_BIN"], *job.split(), *files, f"--threads={threads}", "--quiet")

    def _compiled(self) -> Path:
        file = CACHE / "compiled" / f"{self.model}{self.vocabulary.suffix}.loom"
        command = [os.environ["TOKENLOOM_BIN"], "compile", str(self.vocabulary), f"--output={file}"]
        subprocess.run([*command, "--overwrite", "--quiet"], check=True)
        return file

    def _contender(
        self, task: Task, kind: Kind, threads: int, difference: str = "", once: bool = False
    ) -> Contender:
        result = Result(task.library.name, kind, threads, task.input.amount, task.input.sampled, difference)
        return Contender(result, task.command(self.setting.runner.output, threads), once)

    def _ours(self) -> Iterator[Contender]:
        variants: list[tuple[Kind, int]] = [("ours", count) for count in self._threads]
        if self.setting.also_avx2 and self.row.target:
            variants.append(("avx2", self._threads[0]))
        for kind, count in variants:
            for job in self.row.jobs:
                result = Result(f"tokenloom {job}", kind, count, self.corpus.json_lines.amount)
                yield Contender(result, self._job(job, count), once=kind == "avx2")
            if self.row.task and not self.row.jobs:
                vocabulary = self._compiled() if self.row.compiled else self.vocabulary
                task = Task(OURS, self.row.task, vocabulary, self._input(self.row.task))
                yield self._contender(task, kind, count, once=kind == "avx2")

    def _floor(self) -> Iterator[Contender]:
        if self.row.jobs and self.row.target:
            runner = self.setting.runner
            written = runner.run(self._job(self.row.jobs[0], 1))["written_bytes"]
            words = [
                sys.executable,
                Path(__file__).with_name("floor.py"),
                self.corpus.file,
                written,
                runner.output / "out",
            ]
            yield Contender(
                Result("floor", "floor", 1, self.corpus.json_lines.amount), tuple(map(str, words))
            )

    def _trial(self, peer: Peer, name: str, sampled: bool) -> Trial | None:
        """None if the peer is not asked for or cannot do this. A failure is noted."""
        if peer not in self.setting.peers or name not in peer.tasks:
            return None
        file = file_for(peer, MODELS[self.model], self.vocabulary) if self.model else self.vocabulary
        if file is None:
            return None
        library = install(peer)
        self.setting.results.note(
            f"{library.name}: {peer.path}." if library else f"{peer.name} would not install."
        )
        if library is None:
            return None
        try:
            task = Task(
                library, name, self.setting.trials.prepared(library, file), self._input(name, sampled)
            )
            return self.setting.trials.of(task, self.vocabulary)
        except RunError as error:
            self.setting.results.note(f"{library.name} fails with {self.model or name}: {str(error)[:160]}")
            return None

    def _peers(self) -> Iterator[Contender]:
        if self.row.task is None:
            return
        trials = [trial for peer in PEERS.values() if (trial := self._trial(peer, self.row.task, peer.slow))]
        close = close_trials(trials)
        for trial in trials:
            task = trial.task
            if trial in close:
                once = task.input.sampled or bool(trial.difference)
                yield from (
                    self._contender(task, "peer", count, trial.difference, once) for count in self._threads
                )
            elif not self.setting.only_close_peers:
                if trial.seconds > _LONG_SECONDS:
                    task = replace(task, input=self._input(task.name, sampled=True))
                yield self._contender(task, "peer", self._threads[0], trial.difference, once=True)

    def _reference(self) -> Iterator[Contender]:
        peer = PEERS[REFERENCES[self.vocabulary.suffix]] if self.row.reference_targets else None
        if peer and (trial := self._trial(peer, "batch", sampled=True)):
            yield self._contender(trial.task, "reference", 1, trial.difference, once=True)
