"""What was measured, as plain values that can be saved and read again."""

import json
import statistics
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

Kind = Literal["ours", "avx2", "floor", "peer", "reference"]
Unit = Literal["MB/s", "µs", "ms"]


@dataclass
class Result:
    program: str
    kind: Kind
    threads: int
    amount: int
    """Bytes of text, or calls."""
    sampled: bool = False
    """It got less text than we did."""
    difference: str = ""
    """How its output differs from ours."""
    seconds: list[float] = field(default_factory=list)
    peak_bytes: int = 0
    written_bytes: int = 0

    @property
    def rate(self) -> float:
        return self.amount / statistics.median(self.seconds)

    @property
    def output_rate(self) -> float:
        return self.written_bytes / statistics.median(self.seconds)

    @property
    def spread(self) -> float:
        return (max(self.seconds) - min(self.seconds)) / statistics.median(self.seconds)


@dataclass
class Match:
    """The programs of one row, with one model, on one corpus."""

    row: str
    model: str
    corpus: str
    unit: Unit
    results: list[Result]

    @property
    def title(self) -> str:
        return f"{self.row} {self.model}".strip()

    def of(self, kind: Kind, threads: int | None = None) -> list[Result]:
        return [each for each in self.results if each.kind == kind and threads in (None, each.threads)]


@dataclass
class Results:
    matches: list[Match] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    failed: bool = False

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def save(self, file: Path) -> None:
        file.write_text(json.dumps(asdict(self), indent=1) + "\n")

    @classmethod
    def load(cls, files: list[Path]) -> Results:
        """A later file's match replaces the same one of an earlier file."""
        merged, matches = cls(), {}
        for file in files:
            saved = json.loads(file.read_bytes())
            for fields in saved["matches"]:
                match = Match(**fields | {"results": [Result(**each) for each in fields["results"]]})
                matches[match.title, match.corpus] = match
            merged.failed |= saved["failed"]
            for text in saved["notes"]:
                merged.note(text)
        merged.matches = list(matches.values())
        return merged
