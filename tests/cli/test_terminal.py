"""Signals, pipes, and what appears on a terminal."""

import contextlib
import os
import pty
import re
import select
import signal
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest
from support.cli import command, contents, refusal, succeed
from support.corpora import as_text, documents, write

# More than a pipe holds, so once it is written the program is certainly at work.
MEGABYTE = as_text(documents(1400)) + b"\n"
HOSTILE = "\x1b]0;title\x07\x9b2J\x08"


@contextlib.contextmanager
def reading(*arguments: object, **options: object) -> Iterator[subprocess.Popen]:
    """A run that is in the middle of its standard input."""

    def hear_signals() -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    options = {"stderr": subprocess.PIPE, "preexec_fn": hear_signals} | options
    with subprocess.Popen(command(*arguments), stdin=subprocess.PIPE, bufsize=0, **options) as process:
        try:
            process.stdin.write(MEGABYTE)
            yield process
        finally:
            process.kill()


def drain(terminal: int) -> bytes:
    shown = b""
    # Linux reports the other side's closing as an error.
    with contextlib.suppress(OSError):
        while chunk := os.read(terminal, 4096):
            shown += chunk
    os.close(terminal)
    return shown


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("job", ["mlm", "encode"])
def test_an_interrupt_leaves_nothing(out: Path, bert: list, job: str, threads: int, number: int) -> None:
    with reading(job, "-", *bert, "--output", out / "new", "--threads", threads) as process:
        process.send_signal(number)
        assert process.wait(60) == -number
    assert not out.exists()


def test_a_killed_run_leaves_nothing_finished_and_blocks_no_other(
    corpus: Path, out: Path, bert: list
) -> None:
    flags = [*bert, "--output", out / "store"]
    with reading("encode", "-", *flags):
        assert "another run" in refusal("encode", corpus, *flags)
    assert all(name.startswith(".") for name in contents(out))
    succeed("encode", corpus, *flags)
    assert list(contents(out)) == ["store.bin", "store.idx", "store.json"]


def test_a_closed_pipe_ends_the_run_quietly(tmp_path: Path, bert: list) -> None:
    arguments = command("encode", write(tmp_path / "a.txt", MEGABYTE), *bert)
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.read(1) == b"["
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", -signal.SIGPIPE)


def test_a_terminal_shows_progress_and_then_the_summary(out: Path, bert: list) -> None:
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    with reading("encode", "-", *bert, "--output", out, stderr=theirs, env=environment) as process:
        os.close(theirs)
        for _ in range(300):
            if select.select([ours], [], [], 0.05)[0]:
                break
            process.stdin.write(MEGABYTE)
        process.stdin.close()
        shown = drain(ours).decode()
        assert process.wait() == 0
    progress, _, summary = shown.rpartition("\r\x1b[K")
    assert re.search(r"Tokenizing .*B/s", progress)
    assert "\n" not in progress
    assert "Documents" in summary


@pytest.mark.parametrize("flags", [[], ["--quiet"]])
def test_a_pipe_gets_no_progress(out: Path, bert: list, flags: list[str]) -> None:
    result = succeed("mlm", "-", *bert, "--output", out, *flags, stdin=MEGABYTE * 20)
    assert result.stdout == b""
    assert re.fullmatch(r"" if flags else r"([A-Z][ -~]+\n)+", result.stderr.decode())


@pytest.mark.parametrize("case", ["record", "field", "skipped", "name", "option", "output"])
def test_control_characters_never_reach_a_terminal(
    tmp_path: Path, corpus: Path, bert: list, case: str
) -> None:
    record = write(tmp_path / "a.jsonl", f"{HOSTILE}\n".encode())
    arguments = {
        "record": [record],
        "field": [write(tmp_path / "b.jsonl", b'{"\\u001b]0;title\\u0007\\u009b": 1}\n')],
        "skipped": [corpus, record, "--skip-bad-records"],
        "name": [tmp_path / HOSTILE],
        "option": [corpus, f"--{HOSTILE}"],
        "output": [corpus, "--output", tmp_path / HOSTILE],
    }[case]
    ours, theirs = pty.openpty()
    with subprocess.Popen(command("encode", *arguments, *bert), stdout=subprocess.DEVNULL, stderr=theirs):
        os.close(theirs)
        shown = drain(ours).decode()
    assert "title" in shown
    without_styles = re.sub(r"\x1b\[[0-9;]*[mK]|\r|\n", "", shown)
    assert not re.search(r"[\x00-\x1f\x7f-\x9f]", without_styles)
