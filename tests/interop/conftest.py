"""Real text and vocabularies come from outside the repository, named by environment variables."""

import json
import lzma
import os
import subprocess
from pathlib import Path

import pytest
from support.families import XLMR_FORMS, Case, case_for, xlmr_case
from support.node_tests import RUN


def _listed(variable: str, *patterns: str) -> list[object]:
    if variable not in os.environ:
        return [pytest.param(None, marks=pytest.mark.skip(reason=f"{variable} is not set"))]
    place = Path(os.environ[variable])
    found = [place] if place.is_file() else sorted(path for each in patterns for path in place.glob(each))
    if not found:
        raise pytest.UsageError(f"{variable}: nothing to read in {place}")
    return [
        pytest.param(
            path, id=path.name if "/" not in "".join(patterns) else f"{path.parent.name}/{path.name}"
        )
        for path in found
    ]


def _texts(file: Path) -> list[str]:
    with (lzma.open if file.suffix == ".xz" else open)(file, "rb") as lines:
        return [json.loads(line)["text"] for line in lines if line.strip()]


@pytest.fixture(scope="session", params=_listed("TOKENLOOM_CORPUS", "*.jsonl", "*.jsonl.xz"))
def texts(request: pytest.FixtureRequest) -> list[str]:
    return _texts(request.param)


@pytest.fixture(scope="session", params=_listed("TOKENLOOM_TRICKY_TEXT"))
def tricky_texts(request: pytest.FixtureRequest) -> list[str]:
    return _texts(request.param)


_FORMS = ["tokenizer.json", "vocab.txt", "vocab.json", "dict.txt", "*.model", "*.tiktoken", "*.vocab"]


@pytest.fixture(
    scope="session",
    params=[*_listed("TOKENLOOM_VOCABULARIES", *(f"*/{form}" for form in _FORMS)), *XLMR_FORMS],
)
def vocabulary(request: pytest.FixtureRequest) -> Case:
    return xlmr_case(request.param) if request.param in XLMR_FORMS else case_for(request.param)


@pytest.fixture(scope="session")
def javascript() -> None:
    subprocess.run([RUN, "js"], check=True)
