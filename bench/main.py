"""Measures Tokenloom beside its peers and prints one table. docs/performance.md has the method."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import node_row
from contenders import Lineup
from corpora import find_corpora, unpacked
from install import Installed, install
from measure import alternate
from python_rows import NAMES, PythonRows
from rows import ROWS, Peer
from table import cells, markdown


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> tuple[argparse.Namespace, dict[str, Path]]:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default=os.environ.get("TOKENLOOM_CORPUS"),
        help="holds *.jsonl or *.jsonl.xz files (default: TOKENLOOM_CORPUS)",
    )
    rows = [*ROWS, "node", *NAMES]
    parser.add_argument("--rows", nargs="+", choices=rows, default=rows, help="default: all")
    parser.add_argument(
        "--corpora", nargs="+", metavar="NAME", help="file names without .jsonl (default: all)"
    )
    parser.add_argument("--threads", nargs="+", type=positive, default=[1, 2], help="default: 1 2")
    parser.add_argument("--repeats", type=positive, default=5, help="runs of each program (default: 5)")
    parser.add_argument("--sample-mb", type=positive, default=6, help="text for slow peers (default: 6)")
    arguments = parser.parse_args()
    corpora = find_corpora(arguments.folder)
    for name in arguments.corpora or []:
        if name not in corpora:
            parser.error(f"no corpus {name} in {arguments.folder}; it has {', '.join(corpora)}")
    return arguments, {name: corpora[name] for name in arguments.corpora or corpora}


def notes(peers: dict[Peer, Installed | None], repeats: int) -> list[str]:
    version = subprocess.check_output([os.environ["TOKENLOOM_BIN"], "--version"], text=True)
    return [
        f"{'; '.join(version.splitlines())}. {len(os.sched_getaffinity(0))} CPUs.",
        f"Medians of {repeats}, in MB of the input file a second. Spread is (slowest - fastest) / median.",
        "tokenloom: the whole process, from start-up and loading the vocabulary to the last file written.",
        "floor: only reading the input and writing as many bytes as the job above it.",
        *(
            f"{peer.name}: {peer.includes if found else 'would not install'}."
            for peer, found in peers.items()
        ),
    ]


def main() -> None:
    arguments, corpora = parse_arguments()
    native_rows = [name for name in arguments.rows if name in ROWS]
    if "node" in arguments.rows:
        node_row.prepare()
    wanted = dict.fromkeys(peer for name in native_rows for peer in ROWS[name].peers)
    peers = {peer: install(peer) for peer in wanted}
    lines = []
    node_lines = []
    python = PythonRows(arguments.rows, arguments.threads, arguments.repeats, arguments.sample_mb)
    for corpus_name, file in corpora.items():
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder)
            corpus = unpacked(file, scratch)
            label = f"{corpus_name}, {corpus.stat().st_size / 1e6:.0f} MB"
            if "node" in arguments.rows:
                print(f"Measuring node on {label}", file=sys.stderr)
                node_lines += node_row.lines(label, corpus, arguments.repeats, arguments.sample_mb, scratch)
            python.measure(label, corpus, scratch)
            for row_name in native_rows:
                print(f"Measuring {row_name} on {label}", file=sys.stderr)
                lineup = Lineup(ROWS[row_name], corpus, arguments.threads, arguments.sample_mb, scratch)
                group = lineup.contenders(peers)
                alternate(group, arguments.repeats, lineup.output)
                lines += [[row_name, label, *cells(contender, group)] for contender in group]
    if lines:
        print(markdown(lines), end="\n\n")
        print("\n".join(f"- {note}" for note in notes(peers, arguments.repeats)), end="\n\n")
    python.print_tables()
    if node_lines:
        print(node_row.report(node_lines))


if __name__ == "__main__":
    main()
