"""Writes a corpus in the shape that each task reads, so that no run spends time on that."""

import functools
import hashlib
import json
import pickle
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tokenloom
from corpora import sample


@dataclass(frozen=True)
class Input:
    file: Path
    amount: int
    """Bytes of text, or calls."""
    digest: str
    sampled: bool = False


NOTHING = Input(Path(), 1, "")


class Corpus:
    def __init__(self, name: str, file: Path, scratch: Path, sampled: bool = False) -> None:
        self.name, self.file, self._scratch, self._sampled = name, file, scratch, sampled
        try:
            with file.open("rb") as lines:
                self._texts = [json.loads(line)["text"] for line in lines]
            self._size = sum(len(text.encode()) for text in self._texts)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            sys.exit(f'{name}: each line must be a JSON object with a string in "text": {error!r}')
        self._digest = hashlib.sha256(file.read_bytes()).hexdigest()
        self._samples: dict[Path, Corpus] = {}

    def sample(self, megabytes: float) -> Corpus:
        if self.file.stat().st_size < 1.5e6 * megabytes:
            return self
        file = sample(self.file, megabytes, self._scratch)
        if file not in self._samples:
            self._samples[file] = Corpus(self.name, file, self._scratch, sampled=True)
        return self._samples[file]

    def _input(self, shape: str, content: bytes, amount: int) -> Input:
        file = self._scratch / f"{self.file.name}.{shape}"
        file.write_bytes(content)
        return Input(file, amount, f"{self._digest} {shape}", self._sampled)

    def _pickled(self, shape: str, value: Any, amount: int) -> Input:
        return self._input(shape, pickle.dumps(value), amount)

    @property
    def json_lines(self) -> Input:
        return Input(self.file, self._size, self._digest, self._sampled)

    @functools.cached_property
    def strings(self) -> Input:
        return self._pickled("strings", self._texts, self._size)

    @functools.cached_property
    def plain_text(self) -> Input:
        """With line feeds only, since the peers would keep a CR that we take for a line end."""
        text = "".join(f"{text}\n" for text in self._texts).replace("\r\n", "\n").replace("\r", "\n")
        return self._input("txt", text.encode(), self._size)

    def pieces(self, byte_count: int) -> Input:
        """The text in pieces of that size, less any character that a cut goes through."""
        text = " ".join(self._texts).encode()
        pieces = [
            text[at : at + byte_count].decode(errors="ignore") for at in range(0, len(text), byte_count)
        ]
        return self._pickled(f"pieces-{byte_count}", pieces, len(pieces))

    def ids(self, vocabulary: Path) -> Input:
        rows = tokenloom.Tokenizer.load(vocabulary).encode_batch(self._texts, threads=1)
        return self._pickled(f"ids-{vocabulary.parent.name}", [ids.tobytes() for ids in rows], self._size)
