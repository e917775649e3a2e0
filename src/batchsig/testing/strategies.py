"""Hypothesis strategies for code that verifies signatures. NOT FOR REAL KEYS."""

from typing import Any

try:
    from hypothesis import strategies as st
except ImportError as error:
    raise ImportError(
        "batchsig.testing.strategies needs Hypothesis: pip install 'batchsig[hypothesis]'"
    ) from error

from batchsig._schemes.table import SchemeLike
from batchsig.testing._batch import Batch, make_batch

__all__ = ["batches", "mutations"]


def batches(
    scheme: SchemeLike, *, min_size: int = 1, max_size: int = 20, **options: Any
) -> st.SearchStrategy[Batch]:
    """Batches from one signer or many, with none, some or all of the signatures spoiled.

    `options` go to `make_batch`, and take the place of what would be drawn.
    """

    @st.composite
    def strategy(draw: st.DrawFn) -> Batch:
        n = draw(st.integers(min_size, max_size))
        drawn: dict[str, Any] = {
            "signers": draw(st.integers(1, max(n, 1))),
            "invalid": draw(st.sets(st.integers(0, n - 1))) if n else (),
            "seed": draw(st.integers(0, 2**32)),
        }
        return make_batch(scheme, n, **(drawn | options))

    return strategy()


def mutations(data: bytes) -> st.SearchStrategy[bytes]:
    """Bytes that differ from `data` by one edit: a bit flipped, or a run cut, added or replaced.

    A mutated key or signature is nearly always invalid, but need not be.
    """
    positions = st.integers(0, len(data))
    runs = st.binary(max_size=4) | st.builds(
        bytes.__mul__, st.sampled_from([b"\x00", b"\xff"]), st.integers(1, max(len(data), 1))
    )
    flipped = st.integers(0, 8 * len(data) - 1).map(
        lambda bit: (int.from_bytes(data) ^ 1 << bit).to_bytes(len(data))
    )
    return st.one_of(
        flipped if data else st.nothing(),
        st.builds(
            lambda at, run: (data[:at] + run + data[at + len(run) :])[: len(data)], positions, runs
        ),
        st.builds(lambda at, run: data[:at] + run + data[at:], positions, runs),
        st.builds(lambda start, stop: data[:start] + data[stop:], positions, positions),
    ).filter(lambda mutated: mutated != data)
