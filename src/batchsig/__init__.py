"""Verify ECDSA, Ed25519 and BIP-340 signatures in batches, with one verdict each."""

from batchsig._backends import backends
from batchsig._batcher import Batcher
from batchsig._keys import PublicKey
from batchsig._reasons import Reason, ReasonCode
from batchsig._result import BatchResult, BatchStats, InvalidSignature
from batchsig._verifier import BatchVerifier

__version__ = "0.1.0"

__all__ = [
    "BatchResult",
    "BatchStats",
    "BatchVerifier",
    "Batcher",
    "InvalidSignature",
    "PublicKey",
    "Reason",
    "ReasonCode",
    "backends",
]
