"""What two-pass learns before its equation. Neither pass accepts anything."""

import secrets
from collections.abc import Sequence
from functools import reduce
from itertools import compress

from batchsig.reference._claims import Claim
from batchsig.reference._group import Group
from batchsig.reference._laws import Point
from batchsig.reference._multiply import combine, in_subgroup, multiply
from batchsig.reference._signs import find_signs

Commitments = dict[Claim, Point]


def with_signs(group: Group, commitments: Commitments) -> Commitments:
    """Each R or -R, such that they sum to the sum of all u G + v Q. Empty if no signs do that."""
    u = sum(claim.u for claim in commitments) % group.n
    target = combine(group, [(u, group.generator), *((claim.v, claim.Q) for claim in commitments)])
    signed = find_signs(group, list(commitments.values()), target)
    return dict(zip(commitments, signed, strict=True)) if signed else {}


def random_subsets(count: int, size: int) -> list[list[int]]:
    return [[secrets.randbits(1) for _ in range(size)] for _ in range(count)]


def without_torsion(
    group: Group, commitments: Commitments, subsets: Sequence[Sequence[int]]
) -> Commitments:
    """The claims whose error u G + v Q - R has no small-order part.

    That part is the one of W = (v mod h) Q - R. If any W has one, so has the sum of at least half
    of all subsets. Each of `subsets` says of every claim whether it is in. If there are none, or if
    one fails, each W is tested by itself.
    """
    law = group.law
    witnesses = [
        law.add(multiply(law, claim.v % group.curve.h, claim.Q), law.negate(R))
        for claim, R in commitments.items()
    ]
    sums = (reduce(law.add, compress(witnesses, subset), law.neutral) for subset in subsets)
    if subsets and all(in_subgroup(group, S) for S in sums):
        return commitments
    return dict(compress(commitments.items(), (in_subgroup(group, W) for W in witnesses)))
