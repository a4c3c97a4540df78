"""Lines up the commands of the training row, which all read one text file."""

import json
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from install import Installed
from measure import Contender
from rows import Peer

VOCAB_SIZE = "30000"
SPECIAL_TOKENS = ["<pad>", "<txt>", "<img>", "<mask>", "<sep>"]


def _as_text(corpus: Path, scratch: Path) -> Path:
    """With line feeds only, since the peers would keep a CR that we take for a line end."""
    file = scratch / "training.txt"
    with corpus.open("rb") as lines, file.open("w", encoding="utf-8", newline="") as out:
        for line in filter(bytes.strip, lines):
            out.write(f"{json.loads(line)['text']}\n".replace("\r\n", "\n").replace("\r", "\n"))
    return file


def _merges(command: Sequence[str], folder: Path) -> list[list[str]]:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    merges: list[list[str]] = json.loads((folder / "tokenizer.json").read_bytes())["model"]["merges"]
    return merges


def contenders(
    peers: dict[Peer, Installed], corpus: Path, threads: list[int], output: Path
) -> list[Contender]:
    text = _as_text(corpus, output.parent)
    folder = output / "trained"
    ours = [os.environ["TOKENLOOM_BIN"], "train", str(text), "--output", str(folder), "--quiet"]
    ours += ["--vocab-size", VOCAB_SIZE, "--special-token", *SPECIAL_TOKENS]
    expected = _merges(ours, folder)
    found = [
        Contender("tokenloom train", "ours", count, text, [*ours, f"--threads={count}"]) for count in threads
    ]
    for peer, installed in peers.items():
        commands = {
            count: [
                *installed.command,
                str(output / "tokenizer.json"),
                str(text),
                str(count),
                VOCAB_SIZE,
                *SPECIAL_TOKENS,
            ]
            for count in threads
        }
        # gigabpe leaves out bytes that it has not seen, and so has room for a few more merges.
        merges = _merges(commands[max(threads)], output)[: len(expected)]
        differing = len(expected) - sum(left == right for left, right in zip(expected, merges, strict=False))
        found += [
            Contender(
                f"{peer.name} {installed.version}",
                "baseline" if peer.slow else "peer",
                count,
                text,
                command,
                f"{differing} merges differ" if differing else "",
                most_runs=1 if peer.slow else None,
            )
            for count, command in commands.items()
        ]
    return found
