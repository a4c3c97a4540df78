"""The results in words and tables: every figure first, and the summary last."""

from collections import Counter
from collections.abc import Callable, Iterable

from results import Match, Result, Results, Unit
from rows import ROWS, in_order
from table import markdown, times
from verdicts import (
    Verdict,
    against_first_job,
    against_one_thread,
    against_peers,
    against_reference,
    fastest_peer,
)

_SUFFIXES = {"avx2": ", AVX2", "reference": ", as reference"}


def _figure(result: Result, unit: Unit) -> str:
    value = {"MB/s": result.rate / 1e6, "µs": 1e6 / result.rate, "ms": 1e3 / result.rate}[unit]
    return f"{value:.{0 if value >= 100 else 1 if value >= 10 else 2}f} {unit}"


def _name(result: Result) -> str:
    return result.program + (f", {result.amount / 1e6:.1f} MB sample" if result.sampled else "")


def _section(title: str, lines: list[list[str]], headings: list[str], text_columns: int) -> str:
    return f"### {title}\n\n{markdown(lines, headings, text_columns)}" if lines else ""


def _details(matches: list[Match]) -> str:
    def cells(match: Match, result: Result) -> list[str]:
        ours = match.of("ours", result.threads)
        return [
            match.title,
            match.corpus,
            _name(result)
            + _SUFFIXES.get(result.kind, "")
            + (f" ({result.difference})" if result.difference else ""),
            str(result.threads),
            _figure(result, match.unit),
            f"{result.spread:.0%}" if len(result.seconds) > 1 else "",
            f"{result.peak_bytes / 2**20:.0f}",
            f"{result.output_rate / 1e6:.0f}" if result.written_bytes and ROWS[match.row].jobs else "",
            times(ours[0].rate / result.rate) if ours and result.kind != "ours" else "",
        ]

    headings = [
        "Row",
        "Corpus",
        "Program",
        "Threads",
        "Median",
        "Spread",
        "Peak MiB",
        "Output MB/s",
        "Ours over it",
    ]
    return _section(
        "Every figure", [cells(match, each) for match in matches for each in match.results], headings, 3
    )


def _by_corpus(title: str, verdicts: Iterable[Verdict], label: Callable[[Verdict], str]) -> str:
    def cell(verdict: Verdict) -> str:
        outcome = f" ({'met' if verdict.met else 'MISSED'} {verdict.target:g}x)" if verdict.target else ""
        return times(verdict.ratio) + outcome

    cells = {(label(verdict), verdict.match.corpus): cell(verdict) for verdict in verdicts}
    corpora = sorted({corpus for _, corpus in cells})
    names = dict.fromkeys(name for name, _ in cells)
    lines = [[name, *(cells.get((name, corpus), "") for corpus in corpora)] for name in names]
    return _section(title, lines, ["Row", *corpora], 1)


def _outcome(verdict: Verdict) -> str:
    if verdict.target is None:
        return ""
    return "met" if verdict.met else "ahead" if verdict.ratio >= 1 else "BEHIND"


def _summary(verdicts: list[Verdict]) -> str:
    def cells(verdict: Verdict) -> list[str]:
        match, ours, peer = verdict.match, verdict.ours, verdict.other
        unequal = fastest_peer(match, ours.threads, equal=False)
        return [
            match.title,
            match.corpus,
            str(ours.threads),
            _figure(ours, match.unit),
            f"{_name(peer)}: {_figure(peer, match.unit)}",
            times(verdict.ratio),
            f"{verdict.target:g}x" if verdict.target else "",
            _outcome(verdict),
            "".join(times(each.rate / peer.rate) for each in match.of("avx2", ours.threads)),
            f"{times(ours.rate / unequal.rate)} {unequal.program}"
            if unequal and unequal.rate > peer.rate
            else "",
        ]

    headings = [
        "Row",
        "Corpus",
        "Threads",
        "Ours",
        "Fastest equal peer",
        "Ratio",
        "Target",
        "Result",
        "With AVX2",
    ]
    table = _section("Summary", list(map(cells, verdicts)), [*headings, "Over a faster, unequal peer"], 2)
    counts = Counter(map(_outcome, verdicts))
    return (
        table
        and f"{table}\n\n{counts['met']} met, {counts['ahead']} ahead but short, {counts['BEHIND']} behind."
    )


def _unopposed(match: Match) -> Iterable[str]:
    for ours in match.of("ours"):
        peer = fastest_peer(match, ours.threads, equal=False)
        if peer and not fastest_peer(match, ours.threads):
            yield (
                f"- {match.title} {match.corpus}, threads={ours.threads}: no peer equals us. We are at "
                f"{times(ours.rate / peer.rate)} of {_name(peer)}, which {peer.difference}."
            )


def report(results: Results) -> str:
    matches = in_order(results.matches)

    def each(judge: Callable[[Match], Iterable[Verdict]]) -> list[Verdict]:
        return [verdict for match in matches for verdict in judge(match)]

    sections = [
        _details(matches),
        "\n".join(f"- {note}" for note in results.notes),
        _by_corpus(
            "Whole process over the reference library in memory, one thread",
            each(against_reference),
            lambda verdict: f"{verdict.match.title}, over {verdict.other.program}",
        ),
        _by_corpus(
            "Output bytes a second over those of mlm to npz",
            each(against_first_job),
            lambda verdict: verdict.ours.program,
        ),
        _by_corpus("Two threads over one", each(against_one_thread), lambda verdict: verdict.match.title),
        _summary(each(against_peers)),
        "\n".join(line for match in matches for line in _unopposed(match)),
    ]
    return "\n\n".join(filter(None, sections))
