from pathlib import Path

import pytest
from support.corpora import as_jsonl, documents, write
from support.hub_files import hub_folder
from support.reference import GPT2, UNCASED
from tokenloom import Tokenizer


@pytest.fixture(autouse=True)
def cache(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    monkeypatch.setenv("TOKENLOOM_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def bert() -> Tokenizer:
    return Tokenizer.load(hub_folder(UNCASED))


@pytest.fixture(scope="session")
def gpt2() -> Tokenizer:
    return Tokenizer.load(hub_folder(GPT2))


@pytest.fixture(scope="session")
def corpus(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return write(
        tmp_path_factory.mktemp("corpus") / "corpus.jsonl", as_jsonl(documents(120, sentences=(2, 12)))
    )
