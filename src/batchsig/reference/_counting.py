"""`CountingCurve`: the papers' variants of scalar multiplication, with their operations counted."""

from collections import Counter
from collections.abc import Iterable

from batchsig._arguments import check_integer, choice
from batchsig._schemes.arithmetic import Point
from batchsig._schemes.table import SchemeLike
from batchsig.reference._arithmetic import ReferenceArithmetic, to_integers
from batchsig.reference._blocks import Blocks
from batchsig.reference._field import Element
from batchsig.reference._multiply import (
    by_frobenius,
    by_naf,
    by_window,
    horner,
    in_subgroup,
    square_coordinates,
)
from batchsig.reference._symbolic import Ring, coefficients

_METHODS = ("window", "w-naf", "fractional-w-naf", "tau-naf")


class CountingCurve:
    """A curve whose field counts its multiplications, squarings and inversions.

    `name` is any curve that `batchsig.hazmat` takes. Points are pairs of integers.
    """

    def __init__(self, name: SchemeLike) -> None:
        self._arithmetic = ReferenceArithmetic(Blocks.curve_named(name))
        self._blocks = Blocks(name, self._arithmetic)
        self._group = self._arithmetic.group

    @property
    def counts(self) -> Counter[str]:
        """The "M", "S" and "I" so far, and the main loops' "additions" and "doublings" of points.

        `clear()` resets it. Field additions, and multiplications by small integers, are not
        counted; nor are square roots.
        """
        return self._group.field.counts

    @property
    def generator(self) -> Point:
        curve = self._group.curve
        return self._blocks.outward((curve.gx, curve.gy))

    @property
    def order(self) -> int:
        """The generator's order."""
        return self._group.n

    @property
    def extension_order(self) -> int:
        """The number of points over the quadratic extension: the curve's times its twist's."""
        curve = self._group.curve
        return curve.n * curve.h * (2 * curve.field_size + 2 - curve.n * curve.h)

    def element(self, value: int) -> Element:
        """A counting field element, with +, -, *, /, `square()`, `inverse()` and `int()`."""
        return self._group.field(self._blocks.coordinate("value", value))

    def multiply(
        self,
        k: int,
        point: Point,
        *,
        method: str = "w-naf",
        width: int = 4,
        digits: int | None = None,
        coordinates: str = "projective",
    ) -> Point | None:
        """k times the point, or None for the point at infinity.

        Args:
            method: "window", "w-naf", "fractional-w-naf", or on a Koblitz curve "tau-naf", which
                is always affine.
            width: The window's width, from 2 to 8.
            digits: "fractional-w-naf" only: the greatest odd digit. The default lies half-way
                between those of this width's w-NAF and the next one's.
            coordinates: "projective" or "affine".
        """
        group, law = self._group, self._group.law
        P = group.from_integers(self._blocks.point("point", point))
        k, method = self._blocks.scalar("k", k), choice("method", method, _METHODS)
        projective = choice("coordinates", coordinates, ("projective", "affine")) == "projective"
        if check_integer("width", width, least=2) > 8:
            raise ValueError(f"width must be at most 8, not {width}")
        if digits is not None and (method != "fractional-w-naf" or digits not in range(1, 256, 2)):
            raise ValueError("digits is for method='fractional-w-naf', and is odd and below 256")

        if method == "tau-naf":
            with group.field.uncounted():
                if not (group.curve.is_koblitz and P and in_subgroup(group, P)):
                    raise ValueError(
                        "method='tau-naf' needs a Koblitz curve, and a point of order n"
                    )
            product = by_frobenius(group.curve, law, square_coordinates, k, P, width)
        elif method == "window":
            product = horner(law, [by_window(law, k, P, width)], projective=projective)
        else:
            greatest = (
                (1 << width - 1) - 1 if method == "w-naf" else digits or (3 << width - 2) - 1 | 1
            )
            product = horner(law, [by_naf(law, k, P, greatest)], projective=projective)
        result = to_integers(product)
        return result and self._blocks.outward(result)

    def multiply_x(self, x: int, k: int, *, method: str = "ladder") -> int | None:
        """As `hazmat.multiply_x`."""
        return self._blocks.multiply_x(x, k, method)

    def two_point_x(
        self, k: int, P: Point, l: int, Q: Point, *, method: str = "simultaneous"
    ) -> int | None:
        """As `hazmat.two_point_x`."""
        return self._blocks.two_point_x(k, P, l, Q, method)

    def accelerated_check(self, u: int, terms: Iterable[tuple[int, Point]], R: Point | int) -> bool:
        """As `hazmat.accelerated_check`."""
        return self._blocks.accelerated_check(u, terms, R)

    def two_point_seminumeric(
        self, k1: int, r1: int, k2: int, r2: int
    ) -> tuple[int, int, int, int] | None:
        """The (h, j, k, l) with k1 (r1, y1) + k2 (r2, y2) = (h + j y1 y2, k y1 + l y2).

        It holds for either sign of each y, on a Weierstrass curve over a prime field.

        Raises:
            ValueError: For some choice of signs, the loop meets a point twice or its negative.
        """
        group = self._group
        self._blocks.require_own_coordinates("two_point_seminumeric")
        if group.binary or group.edwards:
            raise ValueError("two_point_seminumeric needs a Weierstrass curve over a prime field")
        ring = Ring(group, [self.element(r1), self.element(r2)])
        scalars = self._blocks.scalar("k1", k1), self._blocks.scalar("k2", k2)
        try:
            terms = [by_naf(ring.law, k, R, 1) for k, R in zip(scalars, ring.points, strict=True)]
            total = horner(ring.law, terms, projective=False)
        except ZeroDivisionError:
            raise ValueError("the two points are related, so the sum has no such form") from None
        if total is None:
            return None
        (h, _, _, j), (_, k, l, _) = (map(int, coefficients(c)) for c in total)
        return h, j, k, l
