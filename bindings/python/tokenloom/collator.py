"""Masks for ids that were made elsewhere."""

from __future__ import annotations

import operator
import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, Unpack

import numpy as np

from tokenloom import _core
from tokenloom.arguments import COLLATOR, Path
from tokenloom.batches import Batch, as_tensors, columns_of
from tokenloom.epoch import UNSET, SharedEpoch
from tokenloom.errors import InputError, OptionError
from tokenloom.keywords import TOKENIZER, to_arguments
from tokenloom.tokenizer import Tokenizer, tokenizer_for

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from tokenloom.options import CollatorOptions


def _columns(examples: Any) -> dict[str, Any]:
    if not len(examples):
        raise InputError("the batch has no examples")
    if isinstance(examples, Mapping):
        columns = dict(examples)
    elif isinstance(examples[0], Mapping):
        columns = columns_of(examples)
    else:
        columns = {"input_ids": examples}
    if "input_ids" not in columns:
        raise InputError(f"the examples have no input_ids, only {', '.join(columns)}")
    return columns


def _worker_seed() -> int:
    """PyTorch's own, which differs for each worker and each pass, and follows `torch.manual_seed`."""
    data = sys.modules.get("torch.utils.data")
    worker = data.get_worker_info() if data else None
    return int(worker.seed) if worker else 0


class MaskingCollator:
    """Pads and masks a batch of ids, in place of Hugging Face's `DataCollatorForLanguageModeling`.

    Each call draws new masks, and the seed decides them all; in a DataLoader's workers, together with
    PyTorch's seed. After `set_epoch`, a row's masks depend only on the seed, the epoch and its own ids.
    """

    def __init__(
        self,
        tokenizer: Tokenizer | Path,
        *,
        pad_to_multiple_of: int | None = None,
        return_tensors: Literal["pt", "np"] = "pt",
        **options: Unpack[CollatorOptions],
    ) -> None:
        self._multiple = 1 if pad_to_multiple_of is None else operator.index(pad_to_multiple_of)
        if not 1 <= self._multiple <= 2**24:
            raise OptionError(f"`pad_to_multiple_of` must be from 1 to 2^24, not {pad_to_multiple_of}")
        if return_tensors not in ("pt", "np"):
            raise OptionError(f'`return_tensors` must be "pt" or "np", not {return_tensors!r}')
        self.tokenizer = tokenizer_for(tokenizer, options)
        self._return_tensors = return_tensors
        self._arguments = to_arguments(
            {name: value for name, value in options.items() if name not in TOKENIZER}, COLLATOR
        )
        self._epoch = SharedEpoch(UNSET)
        self._calls = 0
        self._handle = _core.Collator(self.tokenizer._handle, self._arguments)
        self._padding = self.tokenizer._handle.padding_id()
        self._pad_token = self.tokenizer.special_ids.get("pad", -1)

    def set_epoch(self, epoch: int) -> None:
        """Makes masks independent of batches, workers and call order. It reaches persistent workers."""
        self._epoch.set(epoch)

    def __call__(
        self, examples: Sequence[Mapping[str, Any]] | Sequence[ArrayLike] | Mapping[str, Any] | NDArray[Any]
    ) -> dict[str, Any]:
        """Takes rows of ids, dicts that have `input_ids`, or one dict of columns, and changes none of them.

        Gives `input_ids`, `attention_mask` and `labels`, with -100 where there is nothing to predict, and the
        other columns. `special_tokens_mask` bars positions from being chosen, and is dropped, as is
        `offset_mapping`.
        """
        columns = _columns(examples)
        ids, lengths = _core.pad_rows(columns.pop("input_ids"), self._padding, self._multiple)
        for unused in ("labels", "offset_mapping"):
            columns.pop(unused, None)
        batch: Batch = {"input_ids": ids}
        for name, rows in columns.items():
            batch[name] = self._stacked(name, rows, lengths)
        if "attention_mask" not in batch:
            is_real = (np.arange(ids.shape[1]) < lengths[:, None]) & (ids != self._pad_token)
            batch["attention_mask"] = is_real.astype(np.int64)
        special = batch.pop("special_tokens_mask", None)
        batch["labels"] = self._handle.mask(ids, batch["attention_mask"], special, self._next_round())
        return as_tensors(batch) if self._return_tensors == "pt" else batch

    def _stacked(self, name: str, rows: Any, lengths: NDArray[np.int64]) -> NDArray[Any]:
        """A column with a whole number for each token is padded with 0. Any other must have one shape."""
        if name not in ("attention_mask", "special_tokens_mask", "token_type_ids"):
            first = np.asarray(rows[0])
            if first.dtype.kind not in "biuf":
                raise InputError(f"the column {name!r} does not hold numbers; remove it from the examples")
            if first.shape != (lengths[0],) or first.dtype.kind == "f":
                if any(np.shape(row) != first.shape for row in rows):
                    raise InputError(f"the rows of {name!r} differ in shape; pad them, or remove the column")
                return np.array([np.asarray(row) for row in rows])
        padded, own_lengths = _core.pad_rows(rows, 0, self._multiple)
        if own_lengths.tobytes() != lengths.tobytes():
            raise InputError(f"each example's {name} must be as long as its input_ids")
        return padded

    def _next_round(self) -> int:
        if (epoch := self._epoch.cell.value) != UNSET:
            return epoch
        self._calls += 1
        return (_worker_seed() + (self._calls << 32)) % 2**64

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_handle"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._handle = _core.Collator(self.tokenizer._handle, self._arguments)
