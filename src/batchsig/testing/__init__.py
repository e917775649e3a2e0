"""Signed test data with known verdicts. NOT FOR REAL KEYS.

Keys and nonces here come from a seeded, predictable generator, and signing is variable-time.
`batchsig.testing.strategies` has Hypothesis strategies, and needs `batchsig[hypothesis]`.
"""

from batchsig.testing._batch import Batch, make_batch

__all__ = ["Batch", "make_batch"]
