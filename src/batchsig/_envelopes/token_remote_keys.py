"""`RemoteKeys`: an issuer's keys, fetched when they are needed and renewed as they age."""

import inspect
import logging
import math
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from datetime import timedelta
from functools import partial
from typing import Any
from weakref import WeakSet

from batchsig._arguments import check_seconds
from batchsig._envelopes.token_key_forms import plain_keys
from batchsig._envelopes.token_keys import ALGORITHMS, KeySet, Signer
from batchsig._envelopes.tokens import KeyName
from batchsig._inputs.buffers import copy_bytes
from batchsig._keys.public_key import KeyLike
from batchsig._verdicts import tokens as why
from batchsig._verdicts.envelopes import Refusal
from batchsig._verdicts.reasons import Reason
from batchsig._verifiers.attempts import ATTEMPT, LAST

_LOG = logging.getLogger("batchsig.jwt")
_FETCHING = why.keys_unavailable("they are being fetched")


class RemoteKeys:
    """An issuer's keys, kept up to date. It stands wherever a `TokenVerifier` takes keys.

    The first use fetches them. So does a token with an unknown `kid`, which waits for the outcome.
    All callers share one fetch. A failure is logged to "batchsig.jwt", and leaves the old keys.
    It may be shared among verifiers and threads, forked, and pickled, as its arguments.

    Args:
        source: An https URL, an http one on loopback, or a function that returns a key set.
        max_age: The seconds after which a use renews the keys, without waiting for that.
        min_interval: The fewest seconds from the start of one fetch to that of the next.
        max_stale: The seconds past `max_age` for which keys serve while they are not renewed.
        timeout: The most seconds for one whole fetch.
    """

    __module__ = "batchsig.jwt"

    def __init__(
        self,
        source: str | Callable[[], KeyLike],
        *,
        max_age: float | timedelta = 300,
        min_interval: float | timedelta = 30,
        max_stale: float | timedelta = 3600,
        timeout: float | timedelta = 5,
    ) -> None:
        self._max_age = check_seconds("max_age", max_age)
        self._min_interval = check_seconds("min_interval", min_interval)
        self._max_stale = check_seconds("max_stale", max_stale)
        self._timeout = min(check_seconds("timeout", timeout), 86_400)  # Sockets take no more.
        if not self._timeout:
            raise ValueError("timeout must be more than 0")
        self._source = source
        if isinstance(source, str):
            from batchsig._envelopes.token_download import check_url, download  # urllib is slow.

            check_url(source)
            self._get: Callable[[], KeyLike] = partial(download, source, self._timeout)
            self._label = source.partition("?")[0]  # A query may hold a secret.
        elif callable(source) and not inspect.iscoroutinefunction(source):
            self._get, self._label = source, getattr(source, "__qualname__", "a function")
        else:
            raise TypeError(
                f"source has type {type(source).__name__}; "
                "pass a URL in a str, or a function, not async, that returns a key set"
            )
        # The keys, when they came, and why a later fetch failed. Readers take it without the lock.
        self._held: tuple[KeySet | None, float, Reason | None] = (None, -math.inf, None)
        self._lock = threading.Lock()  # It guards the next two.
        self._fetch: Future[None] | None = None
        self._next_start = -math.inf
        _INSTANCES.add(self)

    def _find(self, name: KeyName) -> Signer:
        keys, fetched, _ = self._held
        age = time.monotonic() - fetched
        if keys is None or age > self._max_age + self._max_stale:
            return self._find_after_fetch(name)
        if age > self._max_age and ATTEMPT.get() is not LAST:
            self._renew()
        try:
            return keys.find(name)
        except Refusal as refusal:
            if refusal.reason is not why.KEY_UNKNOWN:
                raise
        return self._find_after_fetch(name)

    def _find_after_fetch(self, name: KeyName) -> Signer:
        waits = ATTEMPT.get()
        if waits is None:
            if fetch := self._renew():
                fetch.result()
        elif waits is not LAST:
            if self not in waits and (fetch := self._renew()):
                waits.setdefault(self, (fetch, Reason(_FETCHING.code, _FETCHING.message)))
            if self in waits:
                raise Refusal(waits[self][1])

        keys, fetched, failure = self._held
        life = self._max_age + self._max_stale
        if failure is None:  # However short their life, keys serve until the next fetch can end.
            life = max(life, self._min_interval + self._timeout)
        if keys is None or time.monotonic() - fetched > life:
            raise Refusal(failure or _FETCHING)
        return keys.find(name)

    def _renew(self) -> Future[None] | None:
        """The fetch that is running, perhaps since just now. None if it is too soon for one."""
        with self._lock:
            if self._fetch or time.monotonic() < self._next_start:
                return self._fetch
            self._next_start = time.monotonic() + self._min_interval
            try:
                self._fetch = _on_a_thread(self._update)
            except RuntimeError as error:  # No thread is to be had.
                self._fail(error)
            return self._fetch

    def _update(self) -> None:
        """A second thread does the reading, since nothing can make a look-up or a function stop."""
        try:
            reading = _on_a_thread(self._read)
            try:
                reading.exception(self._timeout)
            except TimeoutError:
                raise TimeoutError(f"no whole reply came in {self._timeout:g} seconds") from None
            self._held = (reading.result(), time.monotonic(), None)
        except BaseException as error:  # noqa: BLE001 - The source is the user's code.
            self._fail(error)
        finally:
            with self._lock:
                self._fetch = None

    def _read(self) -> KeySet:
        reply = self._get()
        data = copy_bytes(reply)  # As bytes, an error page of 32 would pass for a bare key.
        source, keys = plain_keys(reply if data is None else data.decode()), self._held[0]
        # Unchanged keys stay the same objects, so that their tokens stay remembered.
        return keys if keys and keys.source == source else KeySet(source, ALGORITHMS)

    def _fail(self, error: BaseException) -> None:
        cause = str(error) or type(error).__name__
        self._held = (*self._held[:2], why.keys_unavailable(cause))
        _LOG.warning("the keys from %s could not be fetched: %s", self._label, cause)

    def __reduce__(self) -> tuple[Callable[..., "RemoteKeys"], tuple[object]]:
        names = ("max_age", "min_interval", "max_stale", "timeout")
        return partial(type(self), **{n: getattr(self, f"_{n}") for n in names}), (self._source,)

    def __repr__(self) -> str:
        return f"<RemoteKeys from {self._label}>"


def finder_of(keys: RemoteKeys) -> Callable[[KeyName], Signer]:
    """What stands for `KeySet.find`. It is no method, since those of `RemoteKeys` are public."""
    return keys._find


def _on_a_thread(work: Callable[[], Any]) -> Future[Any]:
    """An executor's thread would hold up the end of the process."""
    future: Future[Any] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:  # noqa: BLE001 - Whoever waits raises it.
            future.set_exception(error)

    threading.Thread(target=run, name="batchsig.RemoteKeys", daemon=True).start()
    return future


_INSTANCES: WeakSet[RemoteKeys] = WeakSet()


def _reset_after_fork() -> None:
    """A child keeps the keys. A fetch that was running is lost, and so does not count."""
    for keys in _INSTANCES:
        if keys._fetch or keys._lock.locked():
            keys._next_start = -math.inf
        keys._lock, keys._fetch = threading.Lock(), None


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_reset_after_fork)
