"""How a verifier tells a caller who must not wait that some verdicts hang on a fetch of keys.

In a first attempt the verifier starts the fetch, refuses those items for the time being, and notes
that refusal with the fetch. When the fetch is over, the caller makes a last attempt, in which none
is started or awaited. The attempt lies in a context variable, so that it passes through a wrapper.
"""

from collections.abc import Callable, Hashable
from concurrent.futures import Future
from contextvars import ContextVar
from typing import Any, TypeAlias, TypeVar

from batchsig._verdicts.reasons import Reason

_T = TypeVar("_T")

# For each source of keys, its fetch and the very object that is its provisional refusal.
Waits: TypeAlias = dict[Hashable, tuple[Future[None], Reason]]

LAST: Waits = {}  # It stays empty.
ATTEMPT: ContextVar[Waits | None] = ContextVar("attempt", default=None)  # None may wait.


def attempt(waits: Waits, work: Callable[..., _T], arguments: Any) -> _T:
    before = ATTEMPT.set(waits)
    try:
        return work(*arguments)
    finally:
        ATTEMPT.reset(before)


def with_one_wait(work: Callable[..., _T], *arguments: object) -> _T:
    """`work`, with all the fetches that it needs running side by side, and each awaited once."""
    if ATTEMPT.get() is not None:
        return work(*arguments)
    waits: Waits = {}
    result = attempt(waits, work, arguments)
    for fetch, _ in waits.values():
        fetch.result()
    return attempt(LAST, work, arguments) if waits else result
