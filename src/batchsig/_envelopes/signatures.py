"""Judges the signatures that envelopes hold, in one batch for each scheme."""

from collections.abc import Iterable, Sequence
from typing import Any

from batchsig._verdicts import envelopes as why
from batchsig._verdicts.envelopes import Refusal
from batchsig._verdicts.ledger import Ledger
from batchsig._verifiers.chunks import interruptible
from batchsig._verifiers.verifier import BatchVerifier


def judge_batch(
    ledger: Ledger, verifier: BatchVerifier | None, indices: Sequence[int], *columns: Sequence[Any]
) -> None:
    """Enter the verdicts on these items' keys, messages and signatures.

    For what the core lacks there is no verifier, and each key is a function of the other two that
    raises `Refusal`.
    """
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
