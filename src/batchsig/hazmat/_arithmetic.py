"""The papers' building blocks. They run in VARIABLE TIME: never give them a secret.

Field elements are integers; on a binary curve, bit i stands for z^i. On "Ed25519", y takes the
place of x. "Curve25519" and "Akishita-162" are in Montgomery coordinates.
"""

from collections.abc import Iterable

from batchsig._engines.choice import choose_backend, make_arithmetic
from batchsig._schemes.arithmetic import Point
from batchsig._schemes.table import SchemeLike
from batchsig.reference._blocks import Blocks


def _blocks(curve: SchemeLike, backend: str) -> Blocks:
    return Blocks(curve, make_arithmetic(Blocks.curve_named(curve), choose_backend(backend)))


def summation_polynomial(curve: SchemeLike, xs: Iterable[int], *, backend: str = "auto") -> int:
    """Semaev's f_m at 2 to 16 values.

    It is 0 exactly when points with these x, on the curve or over an extension of its field, sum to
    the neutral element for some choice of signs.
    """
    return _blocks(curve, backend).summation_polynomial(xs)


def resultant(
    curve: SchemeLike, f: Iterable[int], g: Iterable[int], *, backend: str = "auto"
) -> int:
    """The resultant over the curve's field. Coefficients run from the constant term up.

    The degrees are the formal ones, len(f) - 1 and len(g) - 1, even if a leading coefficient is 0.
    """
    return _blocks(curve, backend).resultant(f, g)


def multiply_x(
    curve: SchemeLike, x: int, k: int, *, method: str = "ladder", backend: str = "auto"
) -> int | None:
    """x(k R) from x(R), or None for the point at infinity.

    `method` is "ladder", "seminumeric" or "numeric". The first two take no square root, and so
    compute on the quadratic twist if that is where x belongs.
    """
    return _blocks(curve, backend).multiply_x(x, k, method)


def seminumeric(
    curve: SchemeLike, x: int, k: int, *, backend: str = "auto"
) -> tuple[int, int] | None:
    """The pair (h, c) that gives k R for R = (x, y), whichever y that is; None for infinity.

    k R is (h, c y) on a prime curve, and (h, c + h y/x) on a binary one. On Ed25519, for the point
    (x, y) whose y is given, it is (c x, h).
    """
    return _blocks(curve, backend).seminumeric(x, k)


def half_size_split(curve: SchemeLike, v: int, *, backend: str = "auto") -> tuple[int, int]:
    """(lambda, mu) with lambda = mu v modulo n, 0 < lambda < sqrt(n) and 0 < |mu| < sqrt(n)."""
    return _blocks(curve, backend).half_size_split(v)


def accelerated_check(
    curve: SchemeLike,
    u: int,
    terms: Iterable[tuple[int, Point]],
    R: Point | int,
    *,
    backend: str = "auto",
) -> bool:
    """Whether R = u G + v1 Q1 + ... + vd Qd, with d/(d + 1) of the usual doublings.

    Args:
        terms: One to eight pairs (v, Q). Scalars lie in [0, n), and all points have order n.
        R: A point; or its x alone, as in a standard signature, and then either sign passes.
    """
    return _blocks(curve, backend).accelerated_check(u, terms, R)


def two_point_x(
    curve: SchemeLike,
    k: int,
    P: Point,
    l: int,
    Q: Point,
    *,
    method: str = "simultaneous",
    backend: str = "auto",
) -> int | None:
    """x(k P + l Q), or None for the point at infinity.

    `method` is "simultaneous" (Akishita's Algorithm 2) or "ladders" (two ladders, with y
    recovered), which need a Montgomery form or a binary curve; or "naf", "joint-naf" (his
    Algorithm 1) or "window".
    """
    return _blocks(curve, backend).two_point_x(k, P, l, Q, method)
