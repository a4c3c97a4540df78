"""Compressed JSON Lines to a token store: beside datatrove, and beside unpacking plus our plain run."""

import gzip
import lzma
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

import pyarrow as pa
from inputs import Corpus
from install import Installed, install
from lineup import Setting
from measure import Contender, RunError
from models import MODELS, MissingModelError, fetch
from peers import Peer
from results import Result
from table import markdown, times

_SCRIPTS = Path(__file__).resolve().with_name("python")
# It calls methods that tokenizers 1.0 no longer has. With isal installed, it unpacks gzip as fast as we do.
_DATATROVE = Peer("datatrove", "", (), requirement="datatrove tokenizers==0.23.* isal orjson zstandard")
# Long enough that loading the tokenizer is a small part of its time.
_SAMPLE_FACTOR = 8
_SHARD_COUNT = 8


@dataclass(frozen=True)
class _Form:
    name: str
    ending: str
    pack: Callable[[bytes], bytes]
    file_count: int = 1


def _xz_in_blocks(content: bytes) -> bytes:
    """The lzma module cannot write blocks."""
    return subprocess.run(["xz", "-1", "-T2"], input=content, stdout=subprocess.PIPE, check=True).stdout


_XZ = partial(lzma.compress, preset=1)
_FORMS = [
    _Form("gzip", "gz", partial(gzip.compress, compresslevel=6)),
    _Form("zstd", "zst", pa.Codec("zstd", compression_level=3).compress),
    _Form("xz, one block", "xz", _XZ),
    _Form("xz -T2, many blocks", "xz", _xz_in_blocks),
    _Form(f"xz, {_SHARD_COUNT} files", "xz", _XZ, _SHARD_COUNT),
]
_HEADINGS = [
    "Corpus",
    "Form",
    "Threads",
    "Ours",
    "Spread",
    "datatrove",
    "Over it",
    "Unpacking",
    "Plain",
    "Of their sum",
]
_NOTE = (
    "- compressed: MB/s of text, with GPT-2. The targets are 30x over datatrove, and at most 130% of the "
    "time of unpacking plus our run on the plain file."
)


def _packed(corpus: Corpus, form: _Form, scratch: Path) -> Path:
    """The files are alone in the folder, as datatrove wants them."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    records = corpus.file.read_bytes().splitlines(keepends=True)
    bounds = [len(records) * number // form.file_count for number in range(form.file_count + 1)]
    for number, (begin, end) in enumerate(pairwise(bounds)):
        (folder / f"{number}.jsonl.{form.ending}").write_bytes(form.pack(b"".join(records[begin:end])))
    return folder


def _lines(
    corpus: Corpus, form: _Form, vocabulary: Path, peer: Installed, setting: Setting, scratch: Path
) -> list[list[str]]:
    runner, sample = setting.runner, corpus.sample(_SAMPLE_FACTOR * setting.sample_megabytes)
    whole_files, sample_files = _packed(corpus, form, scratch), _packed(sample, form, scratch)

    def ours(file: Path) -> tuple[str, ...]:
        flags = (
            "--tokenizer",
            vocabulary,
            "--append-eos",
            "--allow-special",
            "--output",
            runner.output / "store",
        )
        return tuple(map(str, (os.environ["TOKENLOOM_BIN"], "encode", file, *flags)))

    def stored_ids() -> bytes:
        return b"".join(file.read_bytes() for file in sorted(runner.output.glob("*.bin")))

    theirs = (
        *peer.python,
        *map(str, (_SCRIPTS / "datatrove_store.py", sample_files, vocabulary, runner.output)),
    )
    unpacking = (*peer.python, str(_SCRIPTS / "unpack.py"), str(whole_files))
    runner.run(ours(sample_files))
    expected = stored_ids()
    found = []
    for threads in setting.threads:
        result = partial(Result, "", "ours", threads)
        # With several files it may also run a task for each, and the faster way counts.
        datatrove_rate = 0.0
        for workers in sorted({1, min(threads, form.file_count)}):
            contender = Contender(result(sample.json_lines.amount), (*theirs, str(workers)), once=True)
            datatrove_rate = max(datatrove_rate, runner.alternate([contender])[0].rate)
            if stored_ids() != expected:
                raise RunError(f"{peer.name} stored other ids for {corpus.name}")
        commands = (ours(whole_files), unpacking, ours(corpus.file))
        packed, unpack, plain = runner.alternate(
            [Contender(result(corpus.json_lines.amount), each) for each in commands]
        )
        found.append(
            [
                corpus.name,
                form.name,
                str(threads),
                f"{packed.rate / 1e6:.0f}",
                f"{packed.spread:.0%}",
                f"{datatrove_rate / 1e6:.1f}",
                times(packed.rate / datatrove_rate),
                f"{unpack.rate / 1e6:.0f}",
                f"{plain.rate / 1e6:.0f}",
                f"{1 / packed.rate / (1 / unpack.rate + 1 / plain.rate):.0%}",
            ]
        )
    return found


def lines(corpus: Corpus, vocabularies: Path | None, setting: Setting, scratch: Path) -> list[list[str]]:
    print(f"Measuring compressed {corpus.name}", file=sys.stderr)
    try:
        if (peer := install(_DATATROVE)) is None:
            raise RunError("datatrove could not be installed")
        if shutil.which("xz") is None:
            raise RunError("the xz program is missing")
        vocabulary = fetch(MODELS["gpt2"], vocabularies)
        found = [line for form in _FORMS for line in _lines(corpus, form, vocabulary, peer, setting, scratch)]
    except (RunError, MissingModelError) as error:
        setting.results.note(f"compressed {corpus.name} FAILED: {error}")
        setting.results.failed = True
        return []
    setting.results.note(f"compressed: {peer.name}, with tokenizers 0.23, stored the same ids.")
    return found


def report(found: list[list[str]]) -> str:
    return f"{markdown(found, _HEADINGS, 2)}\n\n{_NOTE}"
