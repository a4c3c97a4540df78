"""What the core asks of Python during long work: pieces of streams, and an ear for progress."""

import contextlib
import io
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from tokenloom import _core
from tokenloom.errors import OptionError
from tokenloom.keywords import Option

type Document = str | Sequence[str] | Mapping[str, Any]
"""A text, its ready-made sentences or turns, or a record as in a JSON Lines file."""

_PIECE_BYTES = 1 << 18


class Progress(NamedTuple):
    activity: str
    """Such as "Tokenizing", "Planning" or "Writing"."""
    unit: str
    """Such as "bytes", "windows" or "examples"."""
    done: int
    total: int | None
    """None if it is unknown, as for `documents=`."""


type OnProgress = Callable[[Progress], object]


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"a document must be a str, a list of them or a dict, not {type(value).__name__}")


def _json_lines(documents: Iterable[Document], field: str) -> Iterator[bytes]:
    """The core reads documents as it would a file, so both give the same examples."""
    piece = bytearray()
    for number, document in enumerate(documents):
        if isinstance(document, Mapping) and field in document:
            document = document[field]
        elif isinstance(document, Mapping):
            # The core looks for a nested field, or lists the keys. Other values may be anything.
            record = {key: value if field.startswith(f"{key}.") else None for key, value in document.items()}
            piece += json.dumps(record, default=_plain).encode() + b"\n"
            continue
        if isinstance(document, str):
            piece += _core.json_line(field, document, number)
        else:
            piece += json.dumps({field: document}, default=_plain).encode() + b"\n"
        if len(piece) >= _PIECE_BYTES:
            yield bytes(piece)
            piece.clear()
    yield bytes(piece)


def _pipe(path: bytes) -> Iterator[bytes]:
    with io.FileIO(0, closefd=False) if path == b"-" else io.FileIO(path) as file:
        while piece := os.read(file.fileno(), _PIECE_BYTES):
            yield piece


class Host(contextlib.ExitStack):
    """Serves one call. Leaving it closes the pipes that it has opened."""

    def __init__(self, progress: OnProgress | None = None) -> None:
        super().__init__()
        self._streams: dict[bytes, Iterator[bytes]] = {}
        self._on_progress = progress
        self.progress = None if progress is None else self._tell

    def _tell(self, activity: str, unit: str, done: int, total: int) -> None:
        if self._on_progress is not None:
            self._on_progress(Progress(activity, unit, done, total or None))

    def read(self, path: bytes) -> bytes:
        if path not in self._streams:
            self._streams[path] = self.enter_context(contextlib.closing(_pipe(path)))  # type: ignore[type-var]
        piece = next(self._streams[path], b"")
        if not piece:
            del self._streams[path]
        return piece

    def take_documents(self, options: Mapping[str, Any], table: Mapping[str, Option]) -> dict[str, Any]:
        """Makes texts in `documents` the input. A string there is the option of that name, for text files."""
        documents = options.get("documents")
        has_inputs = options.get("inputs") is not None
        if documents is None or (has_inputs and isinstance(documents, str)):
            return dict(options)
        if has_inputs:
            raise OptionError("pass either `inputs`, which are paths, or `documents`, which are texts")
        if isinstance(documents, str | bytes | Mapping) or not isinstance(documents, Iterable):
            raise TypeError(f"`documents` must be an iterable of texts, not one {type(documents).__name__}")
        if options.get("input_format") or "text_field" not in table:
            raise OptionError(
                "`documents` are texts or records; other forms must come from files, in `inputs`"
            )
        field = options.get("text_field") or table["text_field"].default
        self._streams[_core.DOCUMENTS_PATH.encode()] = _json_lines(documents, field)
        others = {name: value for name, value in options.items() if name != "documents"}
        return others | {"inputs": _core.DOCUMENTS_PATH, "input_format": "jsonl"}
