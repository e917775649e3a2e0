"""The papers' building blocks, and key agreement. Misuse of these can break security."""

from batchsig.hazmat._agreement import ecdh, ecdh_candidates, ecmqv, ecmqv_candidates
from batchsig.hazmat._arithmetic import (
    half_size_split,
    multiply_x,
    resultant,
    seminumeric,
    summation_polynomial,
    two_point_x,
)

__all__ = [
    "ecdh",
    "ecdh_candidates",
    "ecmqv",
    "ecmqv_candidates",
    "half_size_split",
    "multiply_x",
    "resultant",
    "seminumeric",
    "summation_polynomial",
    "two_point_x",
]
