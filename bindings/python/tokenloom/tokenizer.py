"""Text to ids, and back."""

from __future__ import annotations

import operator
import os
import pathlib
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, overload

import numpy as np

from tokenloom import _core
from tokenloom.arguments import (
    ENCODE_FILES,
    JOBS,
    TOKENIZER,
    Arguments,
    Inputs,
    Path,
    encoded,
    refuse_others,
    to_arguments,
)
from tokenloom.errors import OptionError
from tokenloom.host import Host, OnProgress

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Unpack

    from tokenloom.options import EncodeFilesOptions, TokenizerOptions, TrainJobOptions


class Encodings(Sequence["NDArray[np.int32]"]):
    """The ids of many texts. Item i is a view: `ids[offsets[i] : offsets[i + 1]]`."""

    __slots__ = ("bad_records", "ids", "offsets")

    def __init__(self, ids: NDArray[np.int32], offsets: NDArray[np.int64], bad_records: int = 0) -> None:
        self.ids = ids
        """All of them, end to end."""
        self.offsets = offsets
        """Where each text's ids start, and then where the last end."""
        self.bad_records = bad_records
        """How many records `skip_bad_records` has left out."""

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @overload
    def __getitem__(self, index: int) -> NDArray[np.int32]: ...
    @overload
    def __getitem__(self, index: slice) -> list[NDArray[np.int32]]: ...
    def __getitem__(self, index: int | slice) -> NDArray[np.int32] | list[NDArray[np.int32]]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        return self.ids[self.offsets[:-1][index] : self.offsets[1:][index]]

    def __iter__(self) -> Iterator[NDArray[np.int32]]:
        return (self.ids[start:end] for start, end in pairwise(self.offsets.tolist()))

    def tolist(self) -> list[list[int]]:
        return [ids.tolist() for ids in self]

    def __repr__(self) -> str:
        return f"<Encodings of {len(self):,} texts, {len(self.ids):,} ids>"


class Alignment(NamedTuple):
    """A text's tokens, and where each came from."""

    ids: NDArray[np.int32]
    offsets: NDArray[np.int32]
    """Each token's start and end, as indices into the str. A split character's tokens share its span."""
    word_ids: NDArray[np.int32]


class Tokenizer:
    """A vocabulary and its rules, from `load` or `train`. It never changes, and threads may share it."""

    def __init__(self, handle: _core.Tokenizer, arguments: Arguments) -> None:
        self._handle = handle
        self._arguments = arguments

    @classmethod
    def load(cls, source: Path, **options: Unpack[TokenizerOptions]) -> Tokenizer:
        """`source` is a tokenizer's file, its folder, or a Hugging Face name, which is downloaded once."""
        if not isinstance(source, str | os.PathLike):
            raise TypeError(f"a tokenizer is loaded from a path or a hub name, not a {type(source).__name__}")
        arguments = to_arguments(options, TOKENIZER)
        return cls(_core.Tokenizer.load(encoded("source", source), arguments), arguments)

    @classmethod
    def train(
        cls,
        inputs: Inputs | None = None,
        *,
        progress: OnProgress | None = None,
        **options: Unpack[TrainJobOptions],
    ) -> Tokenizer:
        """Trains a byte-level BPE vocabulary on files, or on `documents`. `output` keeps its files."""
        with tempfile.TemporaryDirectory() as scratch, Host(progress) as host:
            output = options.get("output") or scratch
            given = host.take_documents({**options, "inputs": inputs, "output": output}, JOBS["train"])
            _core.run(host, "train", to_arguments(given, JOBS["train"]), None)
            return cls.load(output)

    def encode(self, text: str, *, add_special_tokens: bool = False) -> NDArray[np.int32]:
        """`add_special_tokens` frames the ids as the tokenizer's template does, such as [CLS] and [SEP]."""
        return self._handle.encode(text, add_special_tokens)

    def encode_batch(
        self, texts: Iterable[str], *, add_special_tokens: bool = False, threads: int | None = None
    ) -> Encodings:
        """The fastest way for texts in memory. By default a large batch uses all cores."""
        if isinstance(texts, str):
            raise TypeError("encode_batch takes an iterable of texts; for one text, call encode")
        arguments = () if threads is None else (("threads", b"%d" % operator.index(threads)),)
        return Encodings(*self._handle.encode_batch(tuple(texts), add_special_tokens, arguments))

    def encode_with_offsets(self, text: str) -> Alignment:
        """The ids of `encode`, with Hugging Face's `offsets` and `word_ids`. It is slower."""
        return Alignment(*self._handle.align(text))

    def encode_files(
        self, inputs: Inputs, *, progress: OnProgress | None = None, **options: Unpack[EncodeFilesOptions]
    ) -> Encodings:
        """Reads files, folders or patterns as the command does, and gives each document's ids."""
        refuse_others(options, "encode", ENCODE_FILES, "encode_files")
        # The core's parser wants to hear of both, and uses neither.
        given = {**options, "inputs": inputs, "tokenizer": "loaded", "output": "memory"}
        with Host(progress) as host:
            rows, bad_records = _core.encode_files(host, to_arguments(given, JOBS["encode"]), self._handle)
        return Encodings(*rows, bad_records)

    def decode(self, ids: ArrayLike, *, skip_special_tokens: bool = False) -> str:
        """Takes a list, an array or a CPU tensor. Ids that end within a character give U+FFFD."""
        return self._handle.decode(ids, skip_special_tokens)

    def decode_batch(self, rows: Iterable[ArrayLike], *, skip_special_tokens: bool = False) -> list[str]:
        return [self._handle.decode(ids, skip_special_tokens) for ids in rows]

    def token_to_id(self, token: str) -> int | None:
        """`token` is spelt as in the vocabulary: "##ing", "Ġworld"."""
        return self._handle.id_of(token.encode(errors="surrogateescape"))

    def id_to_token(self, id: int) -> str | None:
        token = self._handle.token_of(operator.index(id)) if 0 <= id < len(self) else None
        return None if token is None else token.decode(errors="surrogateescape")

    def is_special(self, id: int) -> bool:
        return bool(0 <= id < len(self)) and self._handle.is_special(operator.index(id))

    @property
    def vocab_size(self) -> int:
        """One more than the highest id, added tokens included. `len` gives the same."""
        return self._handle.size()

    @property
    def special_ids(self) -> dict[str, int]:
        """By role: those of cls, sep, mask, pad, unk, bos and eos that this tokenizer has."""
        return self._handle.special_ids()

    @property
    def fingerprint(self) -> str:
        """A hash of all that decides ids, as in manifests."""
        return self._handle.fingerprint()

    def save(self, folder: Path) -> pathlib.Path:
        """Writes the files that it came from, and returns what to give to `load`. Options are not saved."""
        chosen, contents = self._handle.files()
        place = pathlib.Path(folder)
        place.mkdir(parents=True, exist_ok=True)
        for name, content in contents.items():
            (place / os.fsdecode(name)).write_bytes(content)
        return place / os.fsdecode(chosen)

    def __len__(self) -> int:
        return self._handle.size()

    def __repr__(self) -> str:
        return f"<Tokenizer: {self._handle.description()}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_files, (*self._handle.files(), self._arguments)


def _from_files(chosen: bytes, contents: dict[bytes, bytes], arguments: Arguments) -> Tokenizer:
    return Tokenizer(_core.Tokenizer.from_files(chosen, contents, arguments), arguments)


def tokenizer_for(source: Tokenizer | Path, options: Mapping[str, Any]) -> Tokenizer:
    """Loads a source with those of `options` that are a tokenizer's."""
    own = {name: value for name, value in options.items() if name in TOKENIZER and value is not None}
    if not isinstance(source, Tokenizer):
        return Tokenizer.load(source, **own)
    if own:
        raise OptionError(f"this tokenizer is loaded already; pass `{next(iter(own))}` to Tokenizer.load")
    return source


def job_arguments(job: str, options: Mapping[str, Any]) -> tuple[Arguments, Tokenizer | None]:
    """Checks the options before anything is downloaded, and then loads the tokenizer that they name."""
    table = JOBS.get(job, {})
    source = options.get("tokenizer")
    arguments = to_arguments(options if source is None else {**options, "tokenizer": "loaded"}, table)
    _core.check_options(job, arguments)
    if source is None:
        return arguments, None
    tokenizer = tokenizer_for(source, options)
    # The manifest records a tokenizer's options, wherever they were given.
    return arguments + (tokenizer._arguments if tokenizer is source else []), tokenizer
