"""Datasets whose examples are made when they are asked for."""

from __future__ import annotations

import os
import pathlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Unpack

import numpy as np

from tokenloom import _core
from tokenloom.arguments import DATASETS, Arguments, Inputs, Path, refuse_others
from tokenloom.batches import Batch, Example, Field, Indexed
from tokenloom.cache import KeptTokenizer, cache_folder, keep_tokenizer, this_build
from tokenloom.epoch import SharedEpoch
from tokenloom.errors import OptionError
from tokenloom.host import Host, OnProgress
from tokenloom.tokenizer import Tokenizer, job_arguments

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from tokenloom.options import CausalOptions, DialogueOptions, MlmOptions

Split = Literal["train", "validation"]


def is_held_out(split: Split) -> bool:
    if split not in ("train", "validation"):
        raise OptionError(f'`split` must be "train" or "validation", not {split!r}')
    return split == "validation"


class _Recipe(NamedTuple):
    job: str
    arguments: Arguments
    tokenizer: KeptTokenizer


class Dataset(Indexed):
    """Examples from `mlm`, `causal` or `dialogue`. Example i is row i of the command's shards.

    Its tokens and plan are mapped from the cache, so any order is fast, processes share its memory, and its
    pickle is only paths and options. Threads may share it.
    """

    def __init__(
        self, handle: _core.Dataset, tokenizer: Tokenizer, recipe: _Recipe, epoch: SharedEpoch
    ) -> None:
        self._handle = handle
        self._recipe = recipe
        self._epoch = epoch
        self.tokenizer = tokenizer
        self.fields = {name: Field(np.dtype(dtype), shape) for name, dtype, shape in handle.fields()}

    def __len__(self) -> int:
        return self._handle.size()

    def _example(self, index: int) -> Example:
        return dict(zip(self.fields, self._handle.example(index, self._epoch.cell.value), strict=True))

    def batch(self, indices: ArrayLike) -> Batch:
        """These examples, in this order, rendered straight into new stacked arrays."""
        columns = self._handle.batch(indices, self._epoch.cell.value)
        return {
            name: [row[:length] for row, length in zip(*rows, strict=True)] if type(rows) is tuple else rows
            for name, rows in zip(self.fields, columns, strict=True)
        }

    def prefetch(self, indices: ArrayLike) -> None:
        """Starts reading these examples' tokens from the disk. It pays if they do not all fit in memory."""
        self._handle.prefetch(indices)

    @property
    def epoch(self) -> int:
        return self._epoch.cell.value

    def set_epoch(self, epoch: int) -> None:
        """Changes only the masks, here and in all workers. Call it before each pass over a loader."""
        self._epoch.set(epoch)

    @property
    def statistics(self) -> dict[str, int]:
        """What was read, dropped and cut, under the manifest's names. A count of zero is left out."""
        return self._handle.statistics()

    @property
    def cache_files(self) -> list[pathlib.Path]:
        """Its tokens and its plan. Other datasets may share them."""
        return [pathlib.Path(os.fsdecode(path)) for path in self._handle.paths()]

    def __repr__(self) -> str:
        return f"<{self._recipe.job} dataset of {len(self):,} examples: {', '.join(self.fields)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, (self._recipe, self._handle.paths(), self._epoch)


def _reopen(recipe: _Recipe, paths: tuple[bytes, bytes], epoch: SharedEpoch) -> Dataset:
    tokenizer = recipe.tokenizer.load()
    handle = _core.Dataset.reopen(Host(), recipe.job, recipe.arguments, tokenizer._handle, *paths)
    return Dataset(handle, tokenizer, recipe, epoch)


def _make(
    job: str,
    inputs: Inputs | None,
    source: Tokenizer | Path,
    split: Split,
    cache_dir: Path | None,
    progress: OnProgress | None,
    options: Mapping[str, Any],
) -> Dataset:
    refuse_others(options, job, DATASETS[job], "a dataset")
    held_out = is_held_out(split)
    folder = cache_folder(cache_dir)
    with Host(progress) as host:
        given = host.take_documents({**options, "inputs": inputs}, DATASETS[job])
        arguments, tokenizer = job_arguments(job, given | {"tokenizer": source, "output": folder})
        assert tokenizer is not None
        handle = _core.Dataset.make(host, job, arguments, tokenizer._handle, held_out, this_build())
    # The inputs are not needed again, and may be many.
    kept = [("inputs", b"cached"), *(argument for argument in arguments if argument[0] != "inputs")]
    recipe = _Recipe(job, kept, keep_tokenizer(tokenizer, folder))
    return Dataset(handle, tokenizer, recipe, SharedEpoch(handle.first_epoch()))


def mlm(
    inputs: Inputs | None = None,
    *,
    tokenizer: Tokenizer | Path,
    split: Split = "train",
    cache_dir: Path | None = None,
    progress: OnProgress | None = None,
    **options: Unpack[MlmOptions],
) -> Dataset:
    """Examples for masked language modelling, with new masks in each epoch.

    `inputs` are files, folders, patterns or token stores; texts go in `documents`. They are tokenized once,
    into `cache_dir`: by default TOKENLOOM_CACHE, or else ~/.cache/tokenloom. `split` chooses a side of
    `validation_fraction`. The other keywords are the flags of `tokenloom mlm`.
    """
    return _make("mlm", inputs, tokenizer, split, cache_dir, progress, options)


def causal(
    inputs: Inputs | None = None,
    *,
    tokenizer: Tokenizer | Path,
    split: Split = "train",
    cache_dir: Path | None = None,
    progress: OnProgress | None = None,
    **options: Unpack[CausalOptions],
) -> Dataset:
    """Packed rows for next-token prediction. The arguments are as for `mlm`, with the flags of `causal`."""
    return _make("causal", inputs, tokenizer, split, cache_dir, progress, options)


def dialogue(
    inputs: Inputs | None = None,
    *,
    tokenizer: Tokenizer | Path,
    split: Split = "train",
    cache_dir: Path | None = None,
    progress: OnProgress | None = None,
    **options: Unpack[DialogueOptions],
) -> Dataset:
    """Conversations with a loss on the responses. Used like `mlm`, with a list of turns for a document."""
    return _make("dialogue", inputs, tokenizer, split, cache_dir, progress, options)
