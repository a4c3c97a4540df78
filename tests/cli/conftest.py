from pathlib import Path

import pytest
from support.corpora import as_text, documents, write
from support.hub_files import hub_folder
from support.reference import UNCASED


@pytest.fixture(scope="session")
def bert() -> list[object]:
    return ["--tokenizer", hub_folder(UNCASED)]


@pytest.fixture
def corpus(tmp_path: Path) -> Path:
    return write(tmp_path / "corpus.txt", as_text(documents(30)))


@pytest.fixture
def out(tmp_path: Path) -> Path:
    return tmp_path / "out"
