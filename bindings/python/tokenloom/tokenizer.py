"""Text to ids, and back.

Importing `typing`, `pathlib` or NumPy can take longer than loading a vocabulary. So whatever `load` does not
need is imported where it is used.
"""

from __future__ import annotations

import os

import tokenloom
from tokenloom import _core
from tokenloom.keywords import TOKENIZER, encoded, to_arguments

TYPE_CHECKING = False
if TYPE_CHECKING:
    import pathlib
    from collections.abc import Iterable, Mapping
    from typing import Any, SupportsIndex, Unpack

    from numpy.typing import ArrayLike

    from tokenloom.arguments import Arguments, Inputs, Path
    from tokenloom.host import OnProgress
    from tokenloom.options import EncodeFilesOptions, TokenizerOptions, TrainJobOptions
    from tokenloom.results import Alignment, Encodings


def _index(value: SupportsIndex) -> int:
    import operator

    return operator.index(value)


class StreamDecoder:
    """Decodes ids as they come. From `Tokenizer.decode_stream`."""

    def __init__(self, handle: _core.StreamDecoder) -> None:
        self._handle = handle

    def push(self, ids: ArrayLike) -> str:
        """The text that one id, or several, complete. It never ends inside a character."""
        given: Any = ids
        is_one = not hasattr(given, "__len__") or getattr(given, "ndim", None) == 0
        return self._handle.push([_index(given)] if is_one else given)

    def finish(self) -> str:
        """What was held back, with U+FFFD for an unfinished character. The next id starts a new text."""
        return self._handle.finish()


class Tokenizer(_core.Codec):
    """A vocabulary and its rules, from `load` or `train`. It never changes, and threads may share it."""

    def __init__(self, handle: _core.Tokenizer, arguments: Arguments) -> None:
        super().__init__(handle)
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
        import tempfile

        from tokenloom.arguments import JOBS
        from tokenloom.host import Host

        with tempfile.TemporaryDirectory() as scratch, Host(progress) as host:
            output = options.get("output") or scratch
            given = host.take_documents({**options, "inputs": inputs, "output": output}, JOBS["train"])
            _core.run(host, "train", to_arguments(given, JOBS["train"]), None)
            return cls.load(output)

    def encode_batch(
        self, texts: Iterable[str], *, add_special_tokens: bool = False, threads: int | None = None
    ) -> Encodings:
        """The fastest way for texts in memory. By default a large batch uses all cores."""
        if isinstance(texts, str):
            raise TypeError("encode_batch takes an iterable of texts; for one text, call encode")
        arguments = () if threads is None else (("threads", b"%d" % _index(threads)),)
        return tokenloom.Encodings(*self._handle.encode_batch(tuple(texts), add_special_tokens, arguments))

    def encode_with_offsets(self, text: str) -> Alignment:
        """The ids of `encode`, with Hugging Face's `offsets` and `word_ids`. It is slower."""
        return tokenloom.Alignment(*self._handle.align(text))

    def encode_files(
        self, inputs: Inputs, *, progress: OnProgress | None = None, **options: Unpack[EncodeFilesOptions]
    ) -> Encodings:
        """Reads files, folders or patterns as the command does, and gives each document's ids."""
        from tokenloom.arguments import ENCODE_FILES, JOBS, refuse_others
        from tokenloom.host import Host

        refuse_others(options, "encode", ENCODE_FILES, "encode_files")
        # The core's parser wants to hear of both, and uses neither.
        given = {**options, "inputs": inputs, "tokenizer": "loaded", "output": "memory"}
        with Host(progress) as host:
            rows, bad_records = _core.encode_files(host, to_arguments(given, JOBS["encode"]), self._handle)
        return tokenloom.Encodings(*rows, bad_records)

    def decode_batch(self, rows: Iterable[ArrayLike], *, skip_special_tokens: bool = False) -> list[str]:
        """Takes what `encode_batch` gives, or any rows that `decode` takes."""
        if isinstance(rows, tokenloom.Encodings):
            return self._handle.decode_flat(rows.ids, rows.offsets, skip_special_tokens)
        return self._handle.decode_rows(rows, skip_special_tokens)

    def decode_stream(self, *, skip_special_tokens: bool = False) -> StreamDecoder:
        """For ids that come one by one, as from a model."""
        return StreamDecoder(self._handle.decode_stream(skip_special_tokens))

    def token_to_id(self, token: str) -> int | None:
        """`token` is spelt as in the vocabulary: "##ing", "Ġworld"."""
        return self._handle.id_of(token.encode(errors="surrogateescape"))

    def id_to_token(self, id: int) -> str | None:
        token = self._handle.token_of(_index(id)) if 0 <= id < len(self) else None
        return None if token is None else token.decode(errors="surrogateescape")

    def is_special(self, id: int) -> bool:
        return bool(0 <= id < len(self)) and self._handle.is_special(_index(id))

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
        import pathlib

        chosen, contents = self._handle.files()
        place = pathlib.Path(folder)
        place.mkdir(parents=True, exist_ok=True)
        for name, content in contents.items():
            (place / os.fsdecode(name)).write_bytes(content)
        return place / os.fsdecode(chosen)

    def compile(self) -> bytes:
        """The contents of a .loom file: this tokenizer and its options, in a small form that loads fast."""
        return self._handle.compile(self._arguments)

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
        raise tokenloom.OptionError(
            f"this tokenizer is loaded already; pass `{next(iter(own))}` to Tokenizer.load"
        )
    return source


def job_arguments(job: str, options: Mapping[str, Any]) -> tuple[Arguments, Tokenizer | None]:
    """Checks the options before anything is downloaded, and then loads the tokenizer that they name."""
    from tokenloom.arguments import JOBS

    table = JOBS.get(job, {})
    source = options.get("tokenizer")
    arguments = to_arguments(options if source is None else {**options, "tokenizer": "loaded"}, table)
    _core.check_options(job, arguments)
    if source is None:
        return arguments, None
    tokenizer = tokenizer_for(source, options)
    # The manifest records a tokenizer's options, wherever they were given.
    return arguments + (tokenizer._arguments if tokenizer is source else []), tokenizer
