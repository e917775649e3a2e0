"""Judges the signatures that envelopes hold, in one batch for each scheme."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

from batchsig._verdicts import envelopes as why
from batchsig._verdicts.envelopes import Refusal
from batchsig._verdicts.ledger import Ledger
from batchsig._verifiers.chunks import interruptible
from batchsig._verifiers.verifier import BatchVerifier

# A verifier, its key, message and signature, and the envelope's value. For what the core lacks
# there is no verifier, and the key is a function of the other two that raises `Refusal`.
Signed: TypeAlias = tuple[BatchVerifier | None, Any, Any, Any, Any]


def judge_signatures(
    ledger: Ledger, read: Callable[[Any], Signed], items: Sequence[Any]
) -> list[Any]:
    """Enter a verdict on each item. Returns their values, with None where `read` refused."""
    values: list[Any] = [None] * len(items)
    batches: dict[BatchVerifier | None, tuple[list[Any], ...]] = defaultdict(
        lambda: ([], [], [], [])
    )
    for i, item in enumerate(items):
        try:
            verifier, key, message, signature, values[i] = read(item)
        except Refusal as refusal:
            ledger.reject(i, refusal.reason)
            continue
        indices, keys, messages, signatures = batches[verifier]
        indices.append(i)
        keys.append(key)
        messages.append(message)
        signatures.append(signature)
    for verifier, (indices, *columns) in batches.items():
        judge_batch(ledger, verifier, indices, *columns)
    return values


def judge_batch(
    ledger: Ledger, verifier: BatchVerifier | None, indices: Sequence[int], *columns: Sequence[Any]
) -> None:
    """Enter the verdicts on these items' keys, messages and signatures, as `Signed` has them."""
    if verifier is None:
        _judge_singly(ledger, zip(indices, *columns, strict=True))
        ledger.count("cryptography", len(indices))
        return
    result = verifier.verify(*columns)
    if not result:  # Its own reasons advise options that an envelope's verifier lacks.
        for i, code in zip(indices, result.codes, strict=True):
            if code:
                ledger.reject(i, why.of_signature(code))
    ledger.adopt(indices, result)


def _judge_singly(ledger: Ledger, items: Iterable[tuple[Any, ...]]) -> None:
    for i, check, message, signature in interruptible(items):
        try:
            check(message, signature)
        except Refusal as refusal:
            ledger.reject(i, refusal.reason)
        else:
            ledger.accept((i,))
