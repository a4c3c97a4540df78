"""Examples, alone and stacked, and the indexing that all our datasets share."""

from __future__ import annotations

import abc
import operator
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple, SupportsIndex

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

type Example = dict[str, Any]
"""A NumPy array, or a NumPy scalar, for each field."""
type Batch = dict[str, Any]
"""For each field, an array with a row for each example. A ragged field has a list of arrays."""


class Field(NamedTuple):
    dtype: np.dtype[Any]
    shape: tuple[int | None, ...]
    """Of one example: () for a scalar, and (None,) if it is ragged."""


class Examples(list[Example]):
    """A list of examples that are views of one batch. So `collate` has nothing left to copy."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._rows = [*zip(*batch.values(), strict=True)]
        super().__init__([dict(zip(batch, row, strict=True)) for row in self._rows])

    def is_untouched(self) -> bool:
        """Whether it still is that batch: a caller may have added, removed or replaced examples or fields."""
        now = chain.from_iterable(example.values() for example in self)
        return (
            len(self) == len(self._rows)
            and all(example.keys() == self._batch.keys() for example in self)
            and all(map(operator.is_, now, chain.from_iterable(self._rows), strict=False))
        )


def columns_of(examples: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Each field's rows: stacked if they were already, and otherwise in a list."""
    if isinstance(examples, Examples) and examples.is_untouched():
        return dict(examples._batch)
    return {name: [example[name] for example in examples] for name in examples[0]}


def as_tensors(batch: Batch) -> dict[str, Any]:
    """PyTorch tensors on the same memory."""
    import torch

    return {
        name: torch.from_numpy(rows) if isinstance(rows, np.ndarray) else [*map(torch.from_numpy, rows)]
        for name, rows in batch.items()
    }


def collate(examples: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """A `collate_fn` for PyTorch's DataLoader: the default one's tensors, several times sooner.

    A field whose rows differ in length becomes a list of tensors.
    """
    columns = columns_of(examples)
    for name, rows in columns.items():
        if isinstance(rows, list) and len({*map(np.shape, rows)}) == 1:
            columns[name] = np.stack(rows)
    return as_tensors(columns)


class Indexed(abc.ABC):
    """A map-style dataset, as PyTorch calls it."""

    fields: dict[str, Field]

    @abc.abstractmethod
    def __len__(self) -> int: ...

    @abc.abstractmethod
    def batch(self, indices: ArrayLike) -> Batch:
        """These examples, in this order, as new stacked arrays."""

    def _example(self, index: int) -> Example:
        return {name: rows[0] for name, rows in self.batch([index]).items()}

    def __getitem__(self, index: SupportsIndex | slice | ArrayLike) -> Example | Batch:
        """One example, or for a slice or a sequence of indices, a batch."""
        if isinstance(index, int):
            return self._example(index)
        if isinstance(index, slice):
            return self.batch(np.arange(*index.indices(len(self))))
        given: Any = index
        return self._example(operator.index(given)) if np.ndim(given) == 0 else self.batch(given)

    def __getitems__(self, indices: ArrayLike) -> Examples:
        """What a DataLoader calls for each batch."""
        return Examples(self.batch(indices))

    def __iter__(self) -> Iterator[Example]:
        return map(self._example, range(len(self)))
