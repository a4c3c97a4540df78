"""Hugging Face `tokenizers`, set up as the reference for our ids."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import pytest
from support.hub_files import hub_folder
from tokenizers import BertWordPieceTokenizer, ByteLevelBPETokenizer, Tokenizer

GPT2 = "openai-community/gpt2"
ROBERTA = "FacebookAI/roberta-base"
UNCASED = "google-bert/bert-base-uncased"
CASED = "google-bert/bert-base-cased"
MULTILINGUAL = "google-bert/bert-base-multilingual-cased"
CHINESE = "google-bert/bert-base-chinese"
ALL_MODELS = [GPT2, ROBERTA, UNCASED, CASED, MULTILINGUAL, CHINESE]
T5 = "google-t5/t5-small"
XLMR = "FacebookAI/xlm-roberta-base"
SMOLLM = "HuggingFaceTB/SmolLM2-135M-Instruct"
MODERNBERT = "answerdotai/ModernBERT-base"


class Reference(Protocol):
    """Another library, for the files that `tokenizers` does not read."""

    key: str  # Changes with whatever decides the ids.

    def ids(self, texts: Sequence[str]) -> list[list[int]]: ...
    def decode(self, ids: Sequence[int]) -> str: ...


def reference_from(folder: Path, lowercase: bool = False) -> Tokenizer:
    """`lowercase` matters only for a bare vocab.txt."""
    if (folder / "tokenizer.json").exists():
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    elif (folder / "vocab.txt").exists():
        bert = BertWordPieceTokenizer(str(folder / "vocab.txt"), lowercase=lowercase)
        tokenizer = Tokenizer.from_str(bert.to_str())
    else:
        bpe = ByteLevelBPETokenizer(str(folder / "vocab.json"), str(folder / "merges.txt"))
        tokenizer = Tokenizer.from_str(bpe.to_str())
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True
    return tokenizer


@functools.cache
def reference(model: str) -> Tokenizer:
    return reference_from(hub_folder(model))


def reference_ids(tokenizer: Tokenizer | Reference, texts: Sequence[str]) -> list[list[int]]:
    if not isinstance(tokenizer, Tokenizer):
        return tokenizer.ids(texts)
    return [encoding.ids for encoding in tokenizer.encode_batch_fast(texts, add_special_tokens=False)]


def served_folder(model: str) -> Path:
    """Skips the test for the one model that some mirrors of the hub lack."""
    try:
        return hub_folder(model)
    except OSError:
        if model == CHINESE:
            pytest.skip(f"the hub does not serve {model}")
        raise
