"""The futures and coroutines that a `Batcher` returns, and how its answers reach them."""

import threading
from collections import defaultdict
from collections.abc import Callable, Coroutine, Generator
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias, TypeVar

if TYPE_CHECKING:
    import asyncio

_T = TypeVar("_T")

Waiter: TypeAlias = "PendingVerdict[Any] | asyncio.Future[Any]"

WORKER_NAME = "batchsig.Batcher"


class PendingVerdict(Future[_T]):
    """A future that has no truth value."""

    def __bool__(self) -> NoReturn:
        raise TypeError("the Batcher returned a future, not a verdict: call its result()")

    def add_done_callback(self, fn: Callable[[Future[_T]], object]) -> None:
        super().add_done_callback(partial(_call_back, fn))

    def is_locked_here(self) -> bool:
        """Whether this thread is part-way through a method, as a signal handler may find it."""
        return bool(self._condition._is_owned())  # type: ignore[attr-defined]


def _call_back(callback: Callable[[Future[_T]], object], future: Future[_T]) -> None:
    """A future logs a callback's `Exception`. Any other would end the worker, which all share."""
    try:
        callback(future)
    except BaseException as error:
        if isinstance(error, Exception) or threading.current_thread().name != WORKER_NAME:
            raise
        raise RuntimeError("a callback cannot stop the Batcher's thread") from error


class AwaitableVerdict(Coroutine[Any, Any, _T]):
    """A coroutine that has no truth value."""

    __slots__ = ("_coroutine",)

    def __init__(self, coroutine: Coroutine[Any, Any, _T]) -> None:
        self._coroutine = coroutine

    def __bool__(self) -> NoReturn:
        raise TypeError("the Batcher returned a coroutine, not a verdict: await it")

    def __await__(self) -> Generator[Any, None, _T]:
        return self._coroutine.__await__()

    def send(self, value: Any, /) -> Any:
        return self._coroutine.send(value)

    def throw(self, *exception: Any) -> Any:
        return self._coroutine.throw(*exception)

    def close(self) -> None:
        self._coroutine.close()


def claim(waiter: Waiter) -> bool:
    """Whether an answer is still wanted. If so, a thread's future can no longer be cancelled."""
    return not isinstance(waiter, PendingVerdict) or waiter.set_running_or_notify_cancel()


def deliver(answers: dict[Waiter, object]) -> None:
    """Hand each answer or exception to its waiter, waking each event loop once."""
    by_loop: dict[asyncio.AbstractEventLoop, dict[Waiter, object]] = defaultdict(dict)
    for_threads: dict[Waiter, object] = {}
    for waiter, answer in answers.items():
        group = for_threads if isinstance(waiter, PendingVerdict) else by_loop[waiter.get_loop()]
        group[waiter] = answer
    for loop, group in by_loop.items():
        with suppress(RuntimeError):  # The loop is closed, so nobody is waiting.
            loop.call_soon_threadsafe(resolve, group)
    resolve(for_threads)


def resolve(answers: dict[Any, object]) -> None:
    """Set futures, from a thread that may do so."""
    for waiter, answer in answers.items():
        if waiter.done():
            continue
        if not isinstance(answer, BaseException):
            waiter.set_result(answer)
        elif isinstance(answer, StopIteration):  # A loop's future refuses it.
            waiter.set_exception(RuntimeError("the verifier raised StopIteration"))
        else:
            waiter.set_exception(answer)
