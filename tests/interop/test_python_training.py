"""The package under the real PyTorch, `transformers` and `datasets`, in the consumers' environment."""

import os
import re
import statistics
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def run_python(cache: Path, *arguments: object) -> str:
    variables = os.environ | {"TOKENLOOM_CACHE": str(cache), "OMP_NUM_THREADS": "1"}
    return subprocess.check_output([ROOT / "run", "python-with-torch", *arguments], env=variables, text=True)


@pytest.mark.parametrize("example", ["train_bert.py", "train_gpt2.py"])
def test_the_loss_falls(example: str, tmp_path: Path) -> None:
    printed = run_python(tmp_path, ROOT / "examples" / example)
    losses = [*map(float, re.findall(r"loss (\S+)$", printed, re.MULTILINE))]
    first, last = statistics.mean(losses[:5]), statistics.mean(losses[-5:])
    print(f"{example}: loss {first:.2f} to {last:.2f}")
    assert len(losses) == 60
    assert last < first - 2


def test_loaders(tmp_path: Path) -> None:
    assert run_python(tmp_path, Path(__file__).with_name("with_torch.py")).endswith("checked\n")
