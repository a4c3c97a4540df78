"""Installs each peer into an environment of its own, so that their versions cannot clash."""

import functools
import subprocess
import sys
import venv
from dataclasses import dataclass
from pathlib import Path

from rows import Peer

_HERE = Path(__file__).resolve().parent
_ENVIRONMENTS = _HERE.parent / ".cache/bench"


@dataclass(frozen=True)
class Installed:
    version: str
    command: list[str]


def _from_pypi(peer: Peer, folder: Path) -> Installed:
    python = str(folder / "bin/python")
    venv.create(folder, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--upgrade"]
    subprocess.run([*pip, "--only-binary=:all:", peer.requirement, "numpy"], check=True)
    ask = f"from importlib.metadata import version; print(version({peer.name!r}))"
    version = subprocess.check_output([python, "-c", ask], text=True).strip()
    return Installed(version, [python, str(_HERE / "peers" / peer.script)])


# By the language of the peer's script.
_INSTALLERS = {".py": _from_pypi}


@functools.cache
def install(peer: Peer) -> Installed | None:
    script = Path(peer.script)
    try:
        return _INSTALLERS[script.suffix](peer, _ENVIRONMENTS / script.stem)
    except subprocess.CalledProcessError:
        return None
