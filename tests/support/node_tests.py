"""Lets pytest's slow suites include tests that are written for Node's runner."""

import os
import subprocess
from pathlib import Path

RUN = Path(__file__).resolve().parents[2] / "run"
NODE = RUN.with_name(".toolchain") / "wasm/bin/node"


def run_node_tests(file: Path, verb: str = "test-js", **variables: str) -> None:
    assert subprocess.run([RUN, verb, file], env={**os.environ, **variables}).returncode == 0
