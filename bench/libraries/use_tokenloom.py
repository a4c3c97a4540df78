from pathlib import Path
from typing import Any

import tokenloom
from interface import SPECIAL_TOKENS, VOCAB_SIZE, Library


class Adapter(Library):
    @staticmethod
    def train(text: Path, folder: Path, threads: int) -> None:
        tokenloom.run(
            "train", text, output=folder, vocab_size=VOCAB_SIZE, special_token=SPECIAL_TOKENS, threads=threads
        )

    def load(self, file: Path) -> Any:
        # The peers match the special tokens of a tokenizer.json in text. The other forms list none for them.
        return tokenloom.Tokenizer.load(file, allow_special=".json" in file.suffixes)

    def encode_each(self, texts: list[str]) -> list[Any]:
        return list(map(self.tokenizer.encode, texts))

    def first_ids(self, text: str) -> Any:
        return self.tokenizer.encode_to_list(text)

    def encode_batch(self, texts: list[str]) -> Any:
        return self.tokenizer.encode_batch(texts, threads=self.threads)

    def encode_file(self, corpus: Path) -> tuple[Any, Any]:
        rows = self.tokenizer.encode_files(corpus, threads=self.threads)
        return rows.ids, rows.lengths
