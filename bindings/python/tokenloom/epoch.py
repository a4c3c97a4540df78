"""An epoch number that a process shares with its workers."""

import ctypes
import multiprocessing.context
import multiprocessing.sharedctypes
import operator
from typing import Any

from tokenloom.errors import OptionError

UNSET = -1


class SharedEpoch:
    """Lies in shared memory, which reaches a forked or a spawned child. Any other copy is its own."""

    def __init__(self, value: int, cell: ctypes.c_int64 | None = None) -> None:
        self.cell = multiprocessing.sharedctypes.RawValue(ctypes.c_int64, value) if cell is None else cell

    def set(self, epoch: int) -> None:
        if not 0 <= operator.index(epoch) < 2**32:
            raise OptionError(f"the epoch must be a whole number from 0 to {2**32 - 1}, not {epoch}")
        self.cell.value = operator.index(epoch)

    def __reduce__(self) -> tuple[Any, ...]:
        is_for_child = multiprocessing.context.get_spawning_popen() is not None
        return SharedEpoch, (self.cell.value, self.cell if is_for_child else None)
