from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import Any

from interface import Library
from tokie import Tokenizer


class Adapter(Library):
    @staticmethod
    def prepare(file: Path, folder: Path) -> Path:
        saved = folder / "tokenizer.tokie"
        Tokenizer.open(str(file)).save(str(saved))
        return saved

    def load(self, file: Path) -> Any:
        tokenizer = Tokenizer.open(str(file))
        tokenizer.threads(self.threads)
        return tokenizer

    def encode_each(self, texts: list[str]) -> list[Any]:
        return list(map(self.tokenizer.encode, texts))

    def encode_batch(self, texts: list[str]) -> Any:
        return self.tokenizer.batch(texts)

    def decode_batch(self, rows: list[Any]) -> list[str]:
        return list(map(self.tokenizer.decode, rows))

    def rows(self, batch: Any) -> Iterable[Any]:
        ids, ends = batch
        return [ids[begin:end] for begin, end in pairwise([0, *ends.tolist()])]
