"""Gathers single requests, from threads and from event loops, into batches."""

import inspect
import sys
import types
from collections.abc import Coroutine, Generator
from concurrent.futures import Future
from time import perf_counter
from typing import TYPE_CHECKING, Any, Generic, Self, TypeAlias

from batchsig._arguments import check_integer, check_seconds
from batchsig._inputs.spans import weigh
from batchsig._verdicts.result import BatchResult, Value_co
from batchsig._verifiers.answers import BYTES_AS_ONE, Answerer, Postponed, Request
from batchsig._verifiers.base import BaseVerifier
from batchsig._verifiers.envelope import EnvelopeVerifier
from batchsig._verifiers.pending import AwaitableVerdict, resolve
from batchsig._verifiers.protocol import Parts, Verifier
from batchsig._verifiers.stream import Item
from batchsig._verifiers.verifier import BatchVerifier
from batchsig._verifiers.worker import Worker

if TYPE_CHECKING:
    import asyncio
    from asyncio import AbstractEventLoop as Loop

# One turn's requests; a seat for each, which gets a verdict or a future; and whether all have
# futures from the start. To yield once is cheaper than a future, and a future alone than both.
_Gathering: TypeAlias = tuple[list[Request], list[Any], bool]
_VERDICTS = frozenset({bool, BatchResult})

# After this many batches that were too small to pay, coroutines stop waiting for company. They try
# again when they have verified for this long.
_LONE_BATCHES = 3
_LONE_SECONDS = 0.002


class Batcher(Generic[Parts, Value_co]):
    """Verifies one item a call, at the speed of batches when calls overlap.

    An item is the arguments of the verifier's `verify_one`. What is mutable in it is copied before
    the call returns. The coroutines that ask in one turn of an event loop make one batch. The loop
    itself verifies it if that is quick. A worker thread takes the others, and threads' requests.

    Args:
        verifier: Judges the batches: any verifier of this package, or a wrapper around one.
        max_batch: The most requests in one batch.
        max_delay: Under load, the most seconds that the thread waits for a batch to fill.
        max_pending: `submit` blocks while this many earlier requests are unanswered, and no batch
            is larger.
        max_blocking: The most seconds for which a batch may hold an event loop, as estimated from
            its size and the last batch's time. 0 always uses the thread.
    """

    def __init__(
        self,
        verifier: Verifier[Parts, Value_co],
        *,
        max_batch: int = 1024,
        max_delay: float = 0.001,
        max_pending: int = 16384,
        max_blocking: float = 0.001,
    ) -> None:
        import asyncio  # Programs with no Batcher need not wait for it.

        if not hasattr(verifier, "verify"):
            raise TypeError(
                f"verifier must be a BatchVerifier or the like, not {type(verifier).__name__}; "
                "write Batcher(BatchVerifier(scheme))"
            )
        check_integer("max_batch", max_batch, least=1)
        check_integer("max_pending", max_pending, least=1)
        max_delay = check_seconds("max_delay", max_delay)
        self._max_blocking = check_seconds("max_blocking", max_blocking)
        self._max_batch = min(max_batch, max_pending)
        if isinstance(verifier, BaseVerifier):
            self._names, self._snapshot = verifier._ITEM, verifier._snapshot
            self._widths = range(len(self._names), len(self._names) + 1)
        else:  # It is for a wrapper's `verify` to say how many parts it takes.
            self._names, self._snapshot = _parameters(verifier), BaseVerifier._snapshot
            self._widths = range(1, sys.maxsize)
        # Bytes need neither a copy nor a check, and nor does an envelope's text.
        self._text = str if isinstance(verifier, EnvelopeVerifier) else bytes
        self._answerer = Answerer(verifier)
        self._worker = Worker(self._answerer, self._max_batch, max_delay, max_pending)
        self._running_loop = asyncio.get_running_loop
        # Each loop touches only its own entry. A race on what follows that can cost only speed.
        self._open: dict[Loop, _Gathering] = {}
        self._expects_thread = False
        self._lone_batches = 0
        self._lone_seconds = 0.0  # What is left of the time for verifying without a yield.

    def verify(self, *item: Parts.args, **named: Parts.kwargs) -> Coroutine[Any, Any, bool]:
        """Await the verdict on one item."""
        return AwaitableVerdict(self._await(self._request(item, named, False)))

    def check(
        self, *item: Parts.args, **named: Parts.kwargs
    ) -> Coroutine[Any, Any, BatchResult[Value_co]]:
        """Await a result for this item alone, with its reason or its value."""
        return AwaitableVerdict(self._await(self._request(item, named, True)))

    def submit(self, *item: Parts.args, **named: Parts.kwargs) -> Future[bool]:
        """`verify` for a thread, which waits only if `max_pending` requests are ahead of it."""
        return self._worker.submit(self._request(item, named, False))

    def submit_check(
        self, *item: Parts.args, **named: Parts.kwargs
    ) -> Future[BatchResult[Value_co]]:
        """`check` for a thread, which waits only if `max_pending` requests are ahead of it."""
        return self._worker.submit(self._request(item, named, True))

    def close(self) -> None:
        """Refuse new requests, and wait until the thread has answered the earlier ones."""
        self._worker.close()

    async def aclose(self) -> None:
        """`close`, without blocking the event loop, whose own requests are answered too."""
        import asyncio

        self._worker.is_closed = True
        await asyncio.sleep(0)  # Tasks that were created but have not yet run join a batch.
        self._dispatch(self._running_loop())
        await asyncio.to_thread(self.close)  # It need not yield, if the thread is quick.
        await asyncio.sleep(0)  # The thread's answers reach their futures,
        await asyncio.sleep(0)  # and the callers resume.

    def __enter__(self) -> Self:
        self._worker.check_open()
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self.__enter__()

    async def __aexit__(self, *exception: object) -> None:
        await self.aclose()

    def _request(self, item: Item, named: dict[str, Any], wants_result: bool) -> Request:
        self._worker.check_open()
        if named or len(item) not in self._widths:
            rest = self._names[len(item) :]
            if len(item) > len(self._names) or named.keys() != set(rest):
                raise TypeError(f"an item for this verifier is ({', '.join(self._names)})")
            item += tuple(named[name] for name in rest)
        size = 0
        for part in item:
            if type(part) is not bytes and type(part) is not self._text:
                item = self._snapshot(*item)
                size = weigh(item, 0, len(item))
                break
            size += len(part)
        return item, wants_result, 1 + size / BYTES_AS_ONE

    async def _await(self, request: Request) -> Any:
        """A task is suspended until its answer comes, which is all the back-pressure it needs."""
        if request[2] * self._answerer.pace <= self._lone_seconds:
            start = perf_counter()
            answer = self._answerer.alone(request, {})
            self._lone_seconds -= perf_counter() - start
            if type(answer) is not Postponed:
                return answer
            answers: list[Any] = [self._postpone(self._running_loop(), request, answer)]
            seat = 0
        else:
            loop = self._running_loop()
            if (gathering := self._open.get(loop)) is None:
                loop.call_soon(self._dispatch, loop)  # So it runs before any caller resumes.
                gathering = self._open[loop] = [], [], self._expects_thread
            requests, answers, has_futures = gathering
            seat = len(requests)
            requests.append(request)
            answers.append(loop.create_future() if has_futures else None)
        try:
            if answers[seat] is None:
                await _next_turn()
            answer = answers[seat]
            return answer if type(answer) in _VERDICTS else await answer
        except BaseException:
            if (future := answers[seat]) is not None and type(future) not in _VERDICTS:
                future.cancel()
                self._worker.withdraw(future)
            raise

    def _postpone(self, loop: "Loop", request: Request, answer: Postponed) -> "asyncio.Future[Any]":
        future = loop.create_future()
        self._worker.add_postponed(future, request, answer.fetch)
        return future

    def _dispatch(self, loop: "Loop") -> None:
        """Answer what this loop has gathered, or else pass it to the thread."""
        if loop not in self._open:  # `aclose` has done so.
            return
        requests, seats, has_futures = self._open.pop(loop)
        estimate = self._answerer.estimate(requests)
        is_quick = estimate <= self._max_blocking and len(requests) <= self._max_batch
        self._expects_thread = not is_quick
        is_lone = is_quick and len(requests) < self._answerer.fewest
        self._lone_batches = self._lone_batches + 1 if is_lone else 0
        self._lone_seconds = 0
        answers: list[object] = [None] * len(requests)
        try:
            if is_quick:
                answers = self._answerer.on_loop(requests)
                if self._lone_batches >= _LONE_BATCHES:
                    spent = self._answerer.estimate(requests)
                    self._lone_seconds = min(self._max_blocking, _LONE_SECONDS) - spent
        finally:  # After Ctrl-C the loop may run again, and the thread has the requests.
            if not has_futures and _VERDICTS.issuperset(map(type, answers)):
                seats[:] = answers
            else:
                seats[:] = [loop.create_future() if seat is None else seat for seat in seats]
                self._settle(seats, requests, answers)

    def _settle(self, futures: list[Any], requests: list[Request], answers: list[object]) -> None:
        """Set the futures that have answers, and leave the others to the thread."""
        ready, unanswered = {}, {}
        try:
            for future, request, answer in zip(futures, requests, answers, strict=True):
                if future.done():
                    continue
                if answer is None:
                    unanswered[future] = request
                elif type(answer) is Postponed:
                    self._worker.add_postponed(future, request, answer.fetch)
                else:
                    ready[future] = answer
            if unanswered:
                self._worker.add(unanswered)
        except RuntimeError as error:  # No thread could start. The callers raise it.
            ready = dict.fromkeys(futures, error) | ready
        resolve(ready)


@types.coroutine
def _next_turn() -> Generator[None, None, None]:
    yield


def _parameters(wrapper: object) -> tuple[str, ...]:
    """The names of an item's parts. With none to go by, it is taken to wrap a `BatchVerifier`."""
    verify_one = getattr(wrapper, "verify_one", None)
    parameters = inspect.signature(verify_one).parameters.values() if verify_one else ()
    names = tuple(each.name for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD)
    return names or BatchVerifier._ITEM
