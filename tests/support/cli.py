"""Runs the built program as a user would."""

import functools
import os
import subprocess
from pathlib import Path
from typing import Any

Result = subprocess.CompletedProcess[bytes]


def command(*arguments: object) -> list[str]:
    return [os.environ["TOKENLOOM_BIN"], *map(str, arguments)]


def run(*arguments: object, stdin: bytes = b"", simd: str | None = None, **options: Any) -> Result:
    if simd:
        options["env"] = os.environ | {"TOKENLOOM_SIMD": simd}
    options.setdefault("stdout", subprocess.PIPE)
    return subprocess.run(command(*arguments), input=stdin, stderr=subprocess.PIPE, **options)


def succeed(*arguments: object, **options: Any) -> Result:
    result = run(*arguments, **options)
    assert result.returncode == 0, f"exit {result.returncode}: {result.stderr.decode()}"
    return result


def refusal(*arguments: object, status: int = 1, **options: Any) -> str:
    """The one-line message of a run that must fail with this exit status."""
    result = run(*arguments, **options)
    message = result.stderr.decode()
    assert result.returncode == status, f"exit {result.returncode}: {message}"
    assert message.startswith("error: "), message
    assert message.count("\n") == 1, message
    return message


@functools.cache
def simd_targets() -> list[str]:
    return succeed("--version").stdout.decode().partition("SIMD:")[2].splitlines()[0].split()


def contents(folder: Path) -> dict[str, bytes]:
    """Every file in a folder, hidden ones included."""
    return {file.name: file.read_bytes() for file in sorted(folder.iterdir())}
