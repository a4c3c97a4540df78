"""Lines up the commands for one row on one corpus."""

import functools
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import training
from corpora import sample
from huggingface_hub import hf_hub_download
from install import Installed
from measure import Contender, run_once
from rows import BASELINE, Job, Peer, Row
from same_ids import differing_documents


@functools.cache
def _tokenizer_file(model: str, name: str) -> str:
    return hf_hub_download(model, name)


@dataclass(frozen=True)
class Lineup:
    row: Row
    corpus: Path
    threads: list[int]
    sample_megabytes: float
    scratch: Path

    @property
    def output(self) -> Path:
        return self.scratch / "output"

    def contenders(self, peers: dict[Peer, Installed | None]) -> list[Contender]:
        if self.row.trains:
            trainers = {peer: installed for peer in self.row.peers if (installed := peers[peer])}
            return training.contenders(trainers, self.corpus, self.threads, self.output)
        found = [contender for job in self.row.jobs for contender in self._ours(job)]
        for peer in self.row.peers:
            if installed := peers[peer]:
                found += self._peer(peer, installed)
        return found

    def _command(self, job: Job, file: Path) -> list[str]:
        tokenizer = _tokenizer_file(job.model or self.row.model, self.row.file)
        return [os.environ["TOKENLOOM_BIN"], *job.words, str(file), "--tokenizer", tokenizer, "--quiet"]

    def _ours(self, job: Job) -> list[Contender]:
        name = " ".join(job.words) + (f" ({job.model.rpartition('/')[2]})" if job.model else "")
        place = str(self.output / "out")
        command = [*self._command(job, self.corpus), "--output", place]
        # This untimed run also brings the input into the page cache.
        run_once(command, self.output)
        written = sum(file.stat().st_size for file in self.output.rglob("*") if file.is_file())
        floor = [
            sys.executable,
            str(Path(__file__).with_name("floor.py")),
            str(self.corpus),
            str(written),
            place,
        ]
        return [
            *(
                Contender(
                    f"tokenloom {name}",
                    "ours",
                    count,
                    self.corpus,
                    [*command, f"--threads={count}"],
                    written_bytes=written,
                )
                for count in self.threads
            ),
            Contender(
                f"floor: read, write {written / 1e6:.0f} MB",
                "floor",
                1,
                self.corpus,
                floor,
                written_bytes=written,
            ),
        ]

    def _peer(self, peer: Peer, installed: Installed) -> list[Contender]:
        file = sample(self.corpus, self.sample_megabytes, self.scratch) if peer.slow else self.corpus
        name = f"{peer.name} {installed.version}"
        if peer.slow:
            name += f", {file.stat().st_size / 1e6:.1f} MB sample"
        command = [*installed.command, _tokenizer_file(self.row.model, self.row.file), str(file)]
        ours = self._command(Job(("encode",)), file)
        differing = differing_documents(ours, [*command, str(max(self.threads))], self.scratch)
        return [
            Contender(
                name,
                "baseline" if peer is BASELINE else "peer",
                count,
                file,
                [*command, str(count)],
                f"ids differ in {differing} documents" if differing else "",
            )
            for count in self.threads
        ]
