"""A `Batcher`'s thread, which verifies whatever arrived while it was busy with the last batch."""

import atexit
import math
import os
import sys
import threading
import time
from collections import OrderedDict
from collections.abc import Iterable
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeAlias
from weakref import WeakSet

from batchsig._verifiers.answers import Answerer, Postponed, Request
from batchsig._verifiers.pending import WORKER_NAME, PendingVerdict, Waiter, claim, deliver

# The thread ends after this long without work, and the next request starts another. So a batcher
# that nobody closes leaks no thread.
_IDLE_SECONDS = 0.2

# A request, the number of those before it, and when it came.
_Entry: TypeAlias = tuple[Request, int, float]


class Worker:
    def __init__(
        self, answerer: Answerer, max_batch: int, max_delay: float, max_pending: int
    ) -> None:
        self._answerer = answerer
        self._max_batch = max_batch
        self._max_delay = max_delay
        self._max_pending = max_pending
        self.is_closed = False
        self._reset()
        _workers.add(self)

    def _reset(self) -> None:
        """Start with no requests and no thread, as a forked child must too."""
        # This guards all that follows. A signal handler may call `close` while its thread holds the
        # lock, and waiting then lets go of it. So the worker may run between any two steps of a
        # caller, who must never wait long for a notification alone.
        self._lock = threading.RLock()
        self._progress = threading.Condition(self._lock)
        self._alarm: SimpleQueue[None] = SimpleQueue()  # Unlike `notify`, its `put` is reentrant.
        self._queue: OrderedDict[Waiter, _Entry] = OrderedDict()
        self._batch: dict[Waiter, _Entry] = {}  # Taken from the queue, and not yet all answered.
        self._is_last = False  # That batch was postponed, and is not to be again.
        self._postponed: dict[Waiter, tuple[_Entry, Future[None]]] = {}  # Until that fetch is over.
        self._has_fetched = False  # Some of those can go on.
        self._issued = 0  # The next ticket.
        self._served = 0  # Each lower ticket has been judged, postponed or cancelled.
        self._urgent = 0  # No lower ticket waits for its batch to fill.
        self._wanted = 1  # The length of queue that the thread is waiting for.
        self._thread: threading.Thread | None = None

    def check_open(self) -> None:
        if self.is_closed or sys.is_finalizing():
            raise RuntimeError("this Batcher is closed; create another")

    def submit(self, request: Request) -> Future[Any]:
        """Add a thread's request, and wait while `max_pending` are ahead of it."""
        future: PendingVerdict[Any] = PendingVerdict()
        with self._lock:
            self.check_open()
            self.add({future: request})
            ticket = self._issued - 1
            while (
                ticket + len(self._postponed) >= self._served + self._max_pending
                and not self._needs_this_thread()
            ):
                self._progress.wait(_IDLE_SECONDS)
        return future

    def add(self, requests: dict[Any, Request]) -> None:
        with self._lock:
            first, now = self._issued, time.monotonic()
            self._issued += len(requests)
            for ticket, (waiter, request) in enumerate(requests.items(), first):
                self._queue[waiter] = request, ticket, now
            if self._thread is None:
                self._start(requests)
            elif len(self._queue) >= self._wanted:
                self._wake()

    def add_postponed(self, waiter: Waiter, request: Request, fetch: Future[None]) -> None:
        with self._lock:
            self._issued += 1
            self._postpone(waiter, (request, self._issued - 1, time.monotonic()), fetch)
            if self._thread is None:
                self._start([waiter])

    def withdraw(self, waiter: Waiter) -> None:
        with self._lock:
            self._queue.pop(waiter, None)
            self._postponed.pop(waiter, None)

    def _start(self, waiters: Iterable[Waiter]) -> None:
        # A daemon, since a daemon may keep it busy for ever. See `_flush_all`.
        thread = threading.Thread(target=self._work, name=WORKER_NAME, daemon=True)
        try:
            thread.start()
        except BaseException:
            for waiter in waiters:
                self.withdraw(waiter)
            raise
        self._thread = thread

    def _wake(self) -> None:
        if self._alarm.empty():
            self._alarm.put(None)

    def _postpone(self, waiter: Waiter, entry: _Entry, fetch: Future[None]) -> None:
        self._postponed[waiter] = entry, fetch
        fetch.add_done_callback(self._after_fetch)

    def _after_fetch(self, _fetch: Future[None]) -> None:
        self._has_fetched = True
        self._wake()

    def close(self) -> None:
        self.is_closed = True
        thread = self._thread
        if self._flush() and thread is not None:
            thread.join(_IDLE_SECONDS)

    def _flush(self) -> bool:
        """Wait until the requests so far are answered. False if this thread cannot wait."""
        if sys.is_finalizing():  # The thread has been stopped, perhaps with the lock held.
            return False
        with self._lock:
            self._urgent = goal = self._issued
            self._wake()
            while self._thread is not None and self._oldest_ticket() < goal:
                if self._needs_this_thread():
                    return False
                self._progress.wait(_IDLE_SECONDS)
        return self._thread is not threading.current_thread()

    def _oldest_ticket(self) -> float:
        entries = [*self._batch.values(), *(entry for entry, _ in self._postponed.values())]
        return min([self._next_ticket(), *(ticket for _, ticket, _ in entries)])

    def _next_ticket(self) -> float:
        return next((ticket for _, ticket, _ in self._queue.values()), math.inf)

    def _needs_this_thread(self) -> bool:
        """Whether this is the worker, in a callback, or a signal handler that holds it up."""
        return threading.current_thread() is self._thread or any(
            isinstance(waiter, PendingVerdict) and waiter.is_locked_here() for waiter in self._batch
        )

    def _work(self) -> None:
        with self._lock:
            if threading.current_thread() is not self._thread:  # Its start was interrupted.
                return
        expected = 1
        while self._take_batch(expected):
            batch, is_last = self._batch, self._is_last
            waiters = list(batch) if is_last else list(filter(claim, batch))
            requests = [batch[waiter][0] for waiter in waiters]
            answers = dict(
                zip(waiters, self._answerer.on_thread(requests, is_last=is_last), strict=True)
            )
            with self._lock:
                for waiter, answer in list(answers.items()):
                    if type(answer) is Postponed:
                        self._postpone(waiter, batch[waiter], answer.fetch)
                        del answers[waiter]
                if not is_last:
                    self._served = next(reversed(batch.values()))[1] + 1
                self._progress.notify_all()
                # Only requests that came during this batch show that there is a load to wait for.
                expected = len(batch) if self._queue else 1
            deliver(answers)

    def _take_batch(self, expected: int) -> bool:
        """Take the oldest requests, waiting a little for `expected` of them. False means stop."""
        with self._lock:
            self._batch = {}
            if self._urgent:
                self._progress.notify_all()
            if self._queue:
                *_, arrival = next(iter(self._queue.values()))
                self._wait_for(expected, arrival + self._max_delay)
            while True:
                self._wait_for(1, time.monotonic() + _IDLE_SECONDS)
                self._is_last = self._has_fetched and self._take_fetched()
                if self._is_last:
                    return True
                if self._queue:
                    size = min(len(self._queue), self._max_batch)
                    self._batch = dict([self._queue.popitem(last=False) for _ in range(size)])
                    return True
                if not self._postponed:
                    self._thread = None
                    self._progress.notify_all()
                    return False

    def _take_fetched(self) -> bool:
        self._has_fetched = False
        ready = [waiter for waiter, (_, fetch) in self._postponed.items() if fetch.done()]
        self._batch = {w: self._postponed.pop(w)[0] for w in ready[: self._max_batch]}
        if len(ready) > self._max_batch:
            self._has_fetched = True
        return bool(ready)

    def _wait_for(self, requests: int, deadline: float) -> None:
        """The thread holds the lock just once, and lets go of it while it waits."""
        self._wanted = requests
        while (seconds := deadline - time.monotonic()) > 0 and not (
            len(self._queue) >= requests
            or self._has_fetched
            or self._next_ticket() < self._urgent
            or (self.is_closed and (self._queue or not self._postponed))
        ):
            self._lock.release()
            with suppress(Empty):
                self._alarm.get(timeout=min(seconds, threading.TIMEOUT_MAX))
            self._lock.acquire()


_workers: WeakSet[Worker] = WeakSet()


def _flush_all() -> None:
    """Before the process ends, answer what was accepted."""
    for worker in list(_workers):
        worker._flush()


def _reset_after_fork() -> None:
    for worker in _workers:
        worker._reset()


atexit.register(_flush_all)
# A child of `multiprocessing` may run only these hooks. After the main thread, it is too late.
with suppress(RuntimeError):
    threading._register_atexit(_flush_all)  # type: ignore[attr-defined]
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_reset_after_fork)
