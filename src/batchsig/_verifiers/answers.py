"""Turns a `Batcher`'s requests into answers, and learns from the clock how long that takes."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

from batchsig._verdicts.result import BatchResult
from batchsig._verifiers.attempts import LAST, Waits, attempt
from batchsig._verifiers.protocol import Verifier
from batchsig._verifiers.stream import Item

# An item, whether its caller wants a result or a bool, and its work: one for the signature, and
# one more for each BYTES_AS_ONE, which take about as long to parse and hash.
Request: TypeAlias = tuple[Item, bool, float]
BYTES_AS_ONE = 2048

# Malformed items take next to no time, and must not make the next batch look free.
_LEAST_PACE = 5e-6


class Postponed(NamedTuple):
    """No answer yet: the item's keys are being fetched."""

    fetch: Future[None]


class Answerer:
    """An answer is a bool, a result, `Postponed`, or the exception that an item raises alone."""

    def __init__(self, verifier: Any) -> None:
        self._verifier: Verifier = verifier
        # Not a wrapper or a subclass, which may do anything in `verify`, and must see every item.
        package = type(verifier).__module__.partition(".")[0]
        self._is_own = package == "batchsig" and "verify" not in vars(verifier)
        self._for_one: tuple[Callable[..., object], Callable[..., object]] = (
            (verifier.verify_one, verifier._check)
            if self._is_own
            else (
                lambda *item: verifier.verify(*zip(item))[0],
                lambda *item: verifier.verify(*zip(item))[:1],
            )
        )
        self.fewest: int = verifier._FEWEST if self._is_own else 2
        self.pace = math.inf  # Seconds for a unit of work. Unknown work starts on the thread.
        self._least = 0.0  # A wrapper's last time, all of which may have been a fixed cost.

    def estimate(self, requests: Iterable[Request]) -> float:
        return max(self._least, self.pace * _work(requests))

    def on_thread(self, requests: Sequence[Request], *, is_last: bool) -> list[object]:
        """All in one call, since after each the thread may wait long for the interpreter's lock."""
        # That wait would be no cost on a loop, but a wrapper's sleep would be.
        clock = time.thread_time if self._is_own else time.perf_counter
        start = clock()
        answers = self._together(requests, BaseException, is_last)
        self._learn(requests, clock() - start)
        return answers

    def on_loop(self, requests: Sequence[Request]) -> list[object]:
        start = time.perf_counter()
        answer = self._singly if len(requests) < self.fewest else self._together
        answers = answer(requests, Exception, False)
        self._learn(requests, time.perf_counter() - start)
        return answers

    def alone(self, request: Request, waits: Waits) -> Any:
        """The answer to one request, by the shortest way. An exception is raised."""
        item, wants_result, _ = request
        answer = attempt(waits, self._for_one[wants_result], item)
        return Postponed(waits.popitem()[1][0]) if waits and not answer else answer

    def _learn(self, requests: Sequence[Request], seconds: float) -> None:
        if requests:
            self.pace = max(seconds / _work(requests), _LEAST_PACE)
            self._least = 0 if self._is_own else seconds

    def _singly(
        self, requests: Sequence[Request], caught: type[BaseException], is_last: bool
    ) -> list[object]:
        answers = []
        for request in requests:
            try:
                answers.append(self.alone(request, LAST if is_last else {}))
            except caught as error:
                answers.append(error)
        return answers

    def _together(
        self, requests: Sequence[Request], caught: type[BaseException], is_last: bool
    ) -> list[object]:
        if len(requests) < 2:
            return self._singly(requests, caught, is_last)
        waits: Waits = LAST if is_last else {}
        with suppress(caught):  # Halving then finds the items that raise.
            items, wants, _ = zip(*requests, strict=True)
            result = attempt(waits, self._verifier.verify, zip(*items, strict=True))
            answers: list[object] = [
                result[i : i + 1] if wants_result else valid
                for i, (wants_result, valid) in enumerate(zip(wants, result, strict=True))
            ]
            if waits:
                _mark_postponed(answers, result, waits)
            return answers
        half = len(requests) // 2
        first, second = requests[:half], requests[half:]
        return self._together(first, caught, is_last) + self._together(second, caught, is_last)


def _work(requests: Iterable[Request]) -> float:
    return sum([work for _, _, work in requests])


def _mark_postponed(answers: list[object], result: BatchResult, waits: Waits) -> None:
    fetches = {id(reason): fetch for fetch, reason in waits.values()}
    for i in result.invalid:
        if fetch := fetches.get(id(result.reason(i))):
            answers[i] = Postponed(fetch)
