"""The folder where datasets keep their tokens and plans."""

import contextlib
import functools
import hashlib
import os
import pathlib
import shutil
import uuid
import zlib
from dataclasses import dataclass

from tokenloom import _core
from tokenloom.arguments import Arguments, Path
from tokenloom.errors import InputError
from tokenloom.tokenizer import Tokenizer


def cache_folder(chosen: Path | None) -> pathlib.Path:
    usual = pathlib.Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "tokenloom")
    return pathlib.Path(chosen or os.environ.get("TOKENLOOM_CACHE") or usual).expanduser().absolute()


@functools.cache
def this_build() -> bytes:
    """Installs from two commits may have one version number, and must not share files."""
    return f"{_core.VERSION} {zlib.crc32(pathlib.Path(_core.__file__).read_bytes())}".encode()


@dataclass(frozen=True)
class KeptTokenizer:
    """A tokenizer's files in the cache, so that a dataset's pickle is small and needs nothing outside it."""

    source: bytes
    arguments: Arguments
    fingerprint: str

    def load(self) -> Tokenizer:
        tokenizer = Tokenizer(_core.Tokenizer.load(self.source, self.arguments), self.arguments)
        if tokenizer.fingerprint != self.fingerprint:
            raise InputError(f"{os.fsdecode(self.source)}: this has been changed; make the dataset again")
        return tokenizer


def keep_tokenizer(tokenizer: Tokenizer, folder: pathlib.Path) -> KeptTokenizer:
    chosen, contents = tokenizer._handle.files()
    digest = hashlib.sha256()
    for name, content in contents.items():
        digest.update(b"%s/%d/%s" % (name, len(content), content))
    # Hidden, since the cache may lie in a folder of inputs.
    place = folder / f".tokenizer-{digest.hexdigest()[:32]}"
    kept = KeptTokenizer(
        os.fsencode(place / os.fsdecode(chosen)), tokenizer._arguments, tokenizer.fingerprint
    )
    with contextlib.suppress(FileNotFoundError):
        if all((place / os.fsdecode(name)).read_bytes() == content for name, content in contents.items()):
            return kept
    partial = folder / f".tokenizer-{uuid.uuid4().hex}.partial"
    try:
        tokenizer.save(partial)
        place.mkdir(exist_ok=True)
        for file in [*partial.iterdir()]:
            file.replace(place / file.name)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
    return kept
