"""The results as one Markdown table."""

import statistics
from collections.abc import Iterable

from measure import Contender
from rows import BASELINE

_HEADINGS = [
    *("Row", "Corpus", "Program", "Threads", "MB/s", "Output MB/s", "Spread", "Peak MiB"),
    *(f"Over {BASELINE.name}", "Over best peer", "Over 1 thread"),
]
_TEXT_COLUMNS = 3


def _ratio(contender: Contender, others: Iterable[Contender]) -> str:
    best = max((other.speed() for other in others if other is not contender), default=None)
    if best is None or contender.kind == "floor":
        return ""
    ratio = contender.speed() / best
    return f"{ratio:.0f}x" if ratio >= 20 else f"{ratio:.2f}x"


def cells(contender: Contender, group: list[Contender]) -> list[str]:
    """`group` ran the same row on the same corpus. A peer whose ids differ is nobody's bar."""
    bars = [other for other in group if other.threads == contender.threads and not other.difference]
    peers = [other for other in bars if other.kind in ("peer", "baseline")]
    return [
        contender.name + (f" ({contender.difference})" if contender.difference else ""),
        str(contender.threads),
        f"{contender.speed():.1f}",
        f"{contender.written_bytes / 1e6 / statistics.median(contender.seconds):.0f}"
        if contender.written_bytes
        else "",
        f"{contender.spread():.0%}" if len(contender.seconds) > 1 else "",
        f"{contender.peak_bytes / 2**20:.0f}",
        _ratio(contender, (other for other in bars if other.kind == "baseline")),
        _ratio(contender, peers if contender.kind == "ours" else []),
        _ratio(contender, (other for other in group if (other.name, other.threads) == (contender.name, 1))),
    ]


def markdown(lines: list[list[str]], headings: list[str] = _HEADINGS) -> str:
    widths = [max(map(len, column)) for column in zip(headings, *lines, strict=True)]
    rule = ["-" * (width - 1) + ("-" if index < _TEXT_COLUMNS else ":") for index, width in enumerate(widths)]

    def join(line: list[str]) -> str:
        padded = (
            cell.ljust(width) if index < _TEXT_COLUMNS else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(line, widths, strict=True))
        )
        return f"| {' | '.join(padded)} |"

    return "\n".join(map(join, [headings, rule, *lines]))
