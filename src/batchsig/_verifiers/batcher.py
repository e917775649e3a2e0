"""Gathers single requests, from threads and from event loops, into batches."""

import inspect
import sys
from collections.abc import Coroutine
from concurrent.futures import Future
from time import perf_counter
from typing import TYPE_CHECKING, Any, Generic, Self

from batchsig._arguments import check_integer, check_seconds
from batchsig._inputs.spans import weigh
from batchsig._verdicts.result import BatchResult, Value_co
from batchsig._verifiers.answers import BYTES_AS_ONE, Answerer, Postponed, Request
from batchsig._verifiers.base import BaseVerifier
from batchsig._verifiers.pending import AwaitableVerdict, resolve
from batchsig._verifiers.protocol import Parts, Verifier
from batchsig._verifiers.stream import Item
from batchsig._verifiers.verifier import BatchVerifier
from batchsig._verifiers.worker import Worker

if TYPE_CHECKING:
    import asyncio

# After this many batches of one, coroutines stop waiting for company. They try again when they
# have verified for this long.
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
        self._answerer = Answerer(verifier)
        self._worker = Worker(self._answerer, self._max_batch, max_delay, max_pending)
        self._running_loop = asyncio.get_running_loop
        # Each loop touches only its own entry. A race on the two counts can cost only speed.
        self._open: dict[asyncio.AbstractEventLoop, dict[asyncio.Future[Any], Request]] = {}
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
        await asyncio.to_thread(self.close)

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
        item = self._snapshot(*item)
        return item, wants_result, 1 + weigh(item, 0, len(item)) / BYTES_AS_ONE

    async def _await(self, request: Request) -> Any:
        answer = None
        if request[2] * self._answerer.pace <= self._lone_seconds:
            start = perf_counter()
            answer = self._answerer.alone(request, {})
            self._lone_seconds -= perf_counter() - start
            if type(answer) is not Postponed:
                return answer

        # A task stays suspended until its answer comes, which is all the back-pressure it needs.
        loop = self._running_loop()
        future = loop.create_future()
        if answer is not None:
            self._worker.add_postponed(future, request, answer.fetch)
        elif gathered := self._open.get(loop):
            gathered[future] = request
        else:
            loop.call_soon(self._dispatch, loop)
            self._open[loop] = {future: request}
        try:
            return await future
        finally:
            if future.cancelled():
                self._worker.withdraw(future)

    def _dispatch(self, loop: "asyncio.AbstractEventLoop") -> None:
        """Answer what this loop has gathered, or else pass it to the thread."""
        gathered = self._open.pop(loop, {})
        batch = {future: request for future, request in gathered.items() if not future.done()}
        if not batch:
            return
        is_quick = self._answerer.estimate(batch.values()) <= self._max_blocking
        self._lone_batches = self._lone_batches + 1 if is_quick and len(batch) == 1 else 0
        self._lone_seconds = 0
        try:
            if not is_quick or len(batch) > self._max_batch:
                self._worker.add(batch)
                return
            answers = dict(zip(batch, self._answerer.on_loop(list(batch.values())), strict=True))
            for future, answer in list(answers.items()):
                if type(answer) is Postponed:
                    self._worker.add_postponed(future, batch[future], answer.fetch)
                    del answers[future]
            resolve(answers)
            if self._lone_batches >= _LONE_BATCHES:
                spent = self._answerer.estimate(batch.values())
                self._lone_seconds = min(self._max_blocking, _LONE_SECONDS) - spent
        except Exception as error:  # noqa: BLE001 - No thread could start. The callers raise it.
            resolve(dict.fromkeys(batch, error))
        except BaseException:  # Ctrl-C, after which the loop may run again.
            self._worker.add(batch)
            raise


def _parameters(wrapper: object) -> tuple[str, ...]:
    """The names of an item's parts. With none to go by, it is taken to wrap a `BatchVerifier`."""
    verify_one = getattr(wrapper, "verify_one", None)
    parameters = inspect.signature(verify_one).parameters.values() if verify_one else ()
    names = tuple(each.name for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD)
    return names or BatchVerifier._ITEM
