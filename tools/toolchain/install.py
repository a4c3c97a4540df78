"""Installs one part of the toolchain into .toolchain/PART, from the pins in PART.txt beside this file.

This runs on the machine's own Python, so it needs only the standard library of 3.9.
"""

from __future__ import annotations

import fcntl
import hashlib
import io
import json
import os
import platform
import shutil
import subprocess
import sys
import urllib.parse
import urllib.request
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
TOOLCHAIN = ROOT / ".toolchain"


def run(*command: str | Path, **variables: str) -> None:
    # Standard output is kept for the command that the user asked for.
    subprocess.run(command, check=True, stdout=sys.stderr, env={**os.environ, **variables})


def conda_specs(pins: str) -> list[str]:
    machine = {"x86_64": "linux-64", "aarch64": "linux-aarch64"}.get(platform.machine())
    libc, version = platform.libc_ver()
    if machine is None or libc != "glibc":
        sys.exit("The pinned toolchain needs Linux with glibc. Try: cmake -B build && cmake --build build")
    lines = pins.format(platform=machine, glibc=version).splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def install_conda(prefix: Path, specs: list[str]) -> None:
    packages = TOOLCHAIN / "packages"
    client = next(filter(None, map(shutil.which, ["micromamba", "mamba", "conda"])), None)
    if client is None:
        rattler = install_rattler()
        run(sys.executable, HERE / "rattler_create.py", prefix, packages, *specs, PYTHONPATH=str(rattler))
        return
    options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
    run(client, "create", *options, "--prefix", prefix, *specs, CONDA_PKGS_DIRS=str(packages))


def install_python(prefix: Path, pins: Path) -> None:
    run(TOOLCHAIN / "native/bin/python", "-m", "venv", prefix)
    run(prefix / "bin/python", "-m", "pip", "install", "--quiet", "--no-compile", "--requirement", pins)


def install(part: str) -> None:
    pins = HERE / f"{part}.txt"
    prefix = TOOLCHAIN / part
    # Written last, and compared by ./run. It names the checkout because environments cannot be moved.
    stamp = TOOLCHAIN / f"{part}.installed"
    expected = f"{ROOT}\n{pins.read_text()}"

    TOOLCHAIN.mkdir(exist_ok=True)
    with (TOOLCHAIN / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if stamp.exists() and stamp.read_text() == expected:
            return
        print(f"Installing {prefix.relative_to(ROOT)} (once)", file=sys.stderr)
        stamp.unlink(missing_ok=True)
        if prefix.exists():
            shutil.rmtree(prefix)
        if part == "python":
            install_python(prefix, pins)
        else:
            install_conda(prefix, conda_specs(pins.read_text()))
        stamp.write_text(expected)


if __name__ == "__main__":
    try:
        install(sys.argv[1])
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"Could not install the toolchain: {error}")
