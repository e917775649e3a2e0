"""What all verifiers have in common."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, ClassVar

from batchsig._arguments import check_integer
from batchsig._inputs.cells import copy_cell
from batchsig._verdicts.result import BatchResult
from batchsig._verifiers.stream import Item, VerdictStream


class BaseVerifier:
    """Judges items. `verify` takes a column for each name in `_ITEM`, and `verify_one` a value."""

    _ITEM: ClassVar[tuple[str, ...]]
    _FEWEST: ClassVar[int] = 2  # A batch of fewer does not repay a `Batcher` for gathering it.
    _backend: str
    verify: Callable[..., BatchResult]

    def __init__(self, threads: int | None) -> None:
        self._threads = None if threads is None else check_integer("threads", threads, least=1)

    def verify_stream(
        self, items: Iterable[Any], *, max_batch: int | None = None
    ) -> Iterator[bool]:
        """Yield a verdict for each item, in order and in constant memory.

        An item is what `verify_one` takes: a tuple, if that is several values. The stream reads a
        chunk ahead, and copies what is mutable as it takes it. An exception, whether from `items`
        or for an item of the wrong type, comes after the verdicts before it.
        A live queue needs a small `max_batch`, since no verdict comes before a chunk is full.
        """
        if max_batch is not None:
            check_integer("max_batch", max_batch, least=1)
        return VerdictStream(self.verify, self._snapshot, self._ITEM, items, max_batch)

    def _check(self, *item: object) -> BatchResult:
        """The result for one item."""
        return self.verify(*zip(item))

    @staticmethod
    def _snapshot(*item: Any) -> Item:
        """Copy whatever is mutable, since the caller may reuse it before it is verified."""
        return tuple(map(copy_cell, item))
