"""`Batcher` and `verify_stream`."""

import asyncio
import contextlib
import itertools
import os
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from batchsig import Batcher, BatchVerifier
from batchsig._verifiers import stream as _stream
from batchsig.testing import make_batch

BATCH = make_batch("P-256", 500, signers=50, invalid=40)
ITEMS = list(zip(*BATCH[:3], strict=True))
GOOD = ITEMS[BATCH.expected.index(True)]


class Gated(BatchVerifier):
    """Records the size of each batch, and judges none until its gate is open."""

    def __init__(self):
        super().__init__("P-256")
        self.gate, self.entered, self.sizes = threading.Event(), threading.Event(), []

    def verify(self, keys, messages, signatures):
        self.sizes.append(len(signatures))
        self.entered.set()
        assert self.gate.wait(60)
        return super().verify(keys, messages, signatures)


def test_tasks_share_batches_and_the_loop_stays_free():
    verifier = Gated()

    async def main():
        async with Batcher(verifier, max_batch=200) as batcher:
            tasks = [asyncio.create_task(batcher.verify(*item)) for item in ITEMS]
            await asyncio.to_thread(verifier.entered.wait)
            verifier.gate.set()  # Reached only if the loop runs while the worker is blocked.
            return await asyncio.gather(*tasks)

    assert asyncio.run(main()) == BATCH.expected
    assert max(verifier.sizes) <= 200
    assert len(verifier.sizes) <= 5


def test_threads():
    with Batcher(BatchVerifier("P-256")) as batcher, ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda item: batcher.submit(*item).result(), ITEMS)) == BATCH.expected


def test_check_gives_each_caller_its_own_result():
    items, codes = (
        [GOOD, (GOOD[0], b"other", GOOD[2]), (None, *GOOD[1:])] * 20,
        [
            [None],
            ["mismatch"],
            ["key_null"],
        ]
        * 20,
    )

    async def main():
        return await asyncio.gather(*(batcher.check(*item) for item in items))

    with Batcher(BatchVerifier("P-256")) as batcher:
        futures = [batcher.submit_check(*item) for item in items]
        for results in (asyncio.run(main()), [future.result() for future in futures]):
            assert [result.codes for result in results] == codes
            assert list(map(bool, results)) == [True, False, False] * 20


def test_an_item_may_be_given_by_name():
    key, message, signature = GOOD
    with Batcher(BatchVerifier("P-256")) as batcher:
        assert batcher.submit(key, signature=signature, message=message).result() is True
        assert asyncio.run(batcher.verify(key=key, message=message, signature=signature)) is True
        for item, named in ((GOOD[:2], {}), (GOOD, {"key": key}), ((*GOOD, key), {})):
            with pytest.raises(TypeError, match=r"\(key, message, signature\)"):
                batcher.submit(*item, **named)


def test_a_callback_that_exits_harms_nobody_else(caplog):
    verifier, called = Gated(), []
    with Batcher(verifier) as batcher:
        futures = [batcher.submit(*GOOD) for _ in range(3)]
        futures[0].add_done_callback(sys.exit)
        futures[0].add_done_callback(called.append)
        verifier.gate.set()
        assert [future.result(60) for future in (*futures, batcher.submit(*GOOD))] == [True] * 4
    assert called == futures[:1]
    assert "SystemExit" in caplog.text


def test_a_callback_may_submit_and_close():
    verifier, later = Gated(), []
    batcher = Batcher(verifier, max_pending=1)

    def callback(_):
        later.extend(batcher.submit(*GOOD) for _ in range(3))
        batcher.close()
        done.set()

    done = threading.Event()
    batcher.submit(*GOOD).add_done_callback(callback)
    verifier.gate.set()
    assert done.wait(60)
    assert [future.result(60) for future in later] == [True] * 3


@pytest.mark.parametrize("worker_is_waiting", [False, True])
def test_close_may_interrupt_a_caller_between_any_two_lines(worker_is_waiting):
    """A tracer stands in for a signal handler, which may run at any of these points."""

    def closing_at(step):
        batcher, futures, steps = Batcher(verifier, max_pending=2), [], itertools.count()
        if worker_is_waiting:
            assert batcher.submit(*GOOD).result()
            time.sleep(0.002)

        def trace(*_):
            if next(steps) == step:
                batcher.close()
            return trace

        tracer = sys.gettrace()
        sys.settrace(trace)
        try:
            with contextlib.suppress(RuntimeError):
                for _ in range(3):
                    futures.append(batcher.submit(*GOOD))  # noqa: PERF401
                futures[-1].result()
        finally:
            sys.settrace(tracer)
        batcher.close()
        assert all(future.result(0) for future in futures)
        return next(steps) > step

    verifier = BatchVerifier("P-256")
    assert len(list(itertools.takewhile(closing_at, itertools.count()))) > 100


def test_an_idle_batcher_adds_no_delay():
    with Batcher(BatchVerifier("P-256"), max_delay=3600) as batcher:
        assert [batcher.submit(*GOOD).result(timeout=60) for _ in range(20)] == [True] * 20


def test_submit_blocks_while_too_many_are_pending():
    verifier = Gated()
    with Batcher(verifier, max_pending=3) as batcher, ThreadPoolExecutor(1) as pool:
        first = [batcher.submit(*GOOD) for _ in range(3)]
        blocked = pool.submit(batcher.submit, *GOOD)
        time.sleep(0.1)
        assert not blocked.done()
        verifier.gate.set()
        assert [future.result() for future in (*first, blocked.result())] == [True] * 4


def test_cancellation_affects_no_other_caller():
    verifier = Gated()

    async def main():
        async with Batcher(verifier) as batcher:
            tasks = [asyncio.create_task(batcher.verify(*item)) for item in ITEMS]
            await asyncio.to_thread(verifier.entered.wait)
            for task in tasks[::2]:
                task.cancel()
            assert batcher.submit(*GOOD).cancel()
            verifier.gate.set()
            return await asyncio.gather(*tasks[1::2])

    assert asyncio.run(main()) == BATCH.expected[1::2]


def test_close_answers_all_that_was_accepted():
    batcher = Batcher(BatchVerifier("P-256"), max_delay=3600)
    futures = [batcher.submit(*item) for item in ITEMS]
    batcher.close()
    assert [future.result(timeout=0) for future in futures] == BATCH.expected
    for call in (batcher.submit, batcher.verify):
        with pytest.raises(RuntimeError, match="closed"):
            call(*GOOD)


def test_misuse_raises_for_that_caller_alone():
    class Fragile(Gated):
        def verify(self, keys, messages, signatures):
            if b"boom" in messages:
                raise MemoryError
            return super().verify(keys, messages, signatures)

    verifier = Fragile()
    with Batcher(verifier) as batcher:
        for item in ((GOOD[0], "text", GOOD[2]), (7, *GOOD[1:]), ([GOOD[0]], *GOOD[1:])):
            with pytest.raises(TypeError):
                batcher.submit(*item)
        futures = [batcher.submit(GOOD[0], m, GOOD[2]) for m in (GOOD[1], GOOD[1], b"boom", None)]
        verifier.gate.set()
    assert isinstance(futures.pop(2).exception(), MemoryError)
    assert [future.result() for future in futures] == [True, True, False]


def test_buffers_are_copied_as_they_are_taken():
    verifier, buffers = Gated(), [bytearray(part) for part in GOOD]
    with Batcher(verifier) as batcher:
        future, pending = batcher.submit(*buffers), batcher.verify(*buffers)
        for buffer in buffers:
            buffer.clear()
        verifier.gate.set()
        assert (future.result(), asyncio.run(pending)) == (True, True)


def test_nothing_that_is_returned_has_a_truth_value():
    verifier = BatchVerifier("P-256")
    with Batcher(verifier) as batcher:
        forgotten = [batcher.verify(*GOOD), batcher.check(*GOOD)]
        futures = [batcher.submit(*GOOD), batcher.submit_check(*GOOD)]
        for value in (*forgotten, *futures, verifier.verify_stream([GOOD])):
            with pytest.raises(TypeError, match="not a verdict"):
                bool(value)
        for coroutine in forgotten:
            coroutine.close()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_has_a_working_batcher():
    verifier = Gated()
    with Batcher(verifier) as batcher:
        waiting = batcher.submit(*GOOD)
        verifier.entered.wait()
        if (child := os.fork()) == 0:
            signal.alarm(60)
            verifier.gate = threading.Event()
            verifier.gate.set()
            os._exit(batcher.submit(*GOOD).result() is not True)
        verifier.gate.set()
        assert (os.waitpid(child, 0)[1], waiting.result()) == (0, True)


@pytest.mark.parametrize(
    "options",
    [{"max_batch": 0}, {"max_pending": 0}, {"max_delay": -1}, {"max_delay": float("nan")}],
)
def test_bad_limits(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        Batcher(BatchVerifier("P-256"), **options)


def test_a_stream_reads_only_a_chunk_ahead(monkeypatch):
    monkeypatch.setattr(_stream, "MAX_CHUNK", 64)
    taken = itertools.count()
    endless = (item for item, _ in zip(itertools.cycle(ITEMS), taken, strict=False))
    verdicts = BatchVerifier("P-256").verify_stream(endless)
    assert list(itertools.islice(verdicts, 1000)) == BATCH.expected * 2
    assert next(taken) <= 1064


def test_a_stream_copies_a_reused_buffer():
    def reusing(buffer):
        for key, message, signature in ITEMS:
            buffer[:] = message
            yield key, buffer, signature

    assert list(BatchVerifier("P-256").verify_stream(reusing(bytearray()))) == BATCH.expected


@pytest.mark.parametrize("bad", [(GOOD[0], "text", GOOD[2]), GOOD[:2], None])
def test_a_stream_raises_after_the_verdicts_before_the_misuse(bad):
    verdicts = BatchVerifier("P-256").verify_stream([GOOD, GOOD, bad, GOOD])
    assert [next(verdicts), next(verdicts)] == [True, True]
    with pytest.raises(TypeError, match="item 2"):
        next(verdicts)
