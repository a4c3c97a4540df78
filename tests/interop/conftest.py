"""Real text and vocabularies come from outside the repository, named by environment variables."""

import json
import lzma
import os
from pathlib import Path

import pytest


def _listed(variable: str, *patterns: str) -> list[object]:
    if variable not in os.environ:
        return [pytest.param(None, marks=pytest.mark.skip(reason=f"{variable} is not set"))]
    place = Path(os.environ[variable])
    found = [place] if place.is_file() else sorted(path for each in patterns for path in place.glob(each))
    if not found:
        raise pytest.UsageError(f"{variable}: nothing to read in {place}")
    return [pytest.param(path, id=path.name) for path in found]


def _texts(file: Path) -> list[str]:
    with (lzma.open if file.suffix == ".xz" else open)(file, "rb") as lines:
        return [json.loads(line)["text"] for line in lines if line.strip()]


@pytest.fixture(scope="session", params=_listed("TOKENLOOM_CORPUS", "*.jsonl", "*.jsonl.xz"))
def texts(request: pytest.FixtureRequest) -> list[str]:
    return _texts(request.param)


@pytest.fixture(scope="session", params=_listed("TOKENLOOM_TRICKY_TEXT"))
def tricky_texts(request: pytest.FixtureRequest) -> list[str]:
    return _texts(request.param)


@pytest.fixture(params=_listed("TOKENLOOM_VOCABULARIES", "*/"))
def vocabulary(request: pytest.FixtureRequest) -> Path:
    if not any((request.param / name).exists() for name in ("tokenizer.json", "vocab.txt", "vocab.json")):
        pytest.skip("not a form that `tokenizers` reads")
    return request.param
