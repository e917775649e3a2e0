"""The form in which every scheme hands a signature to every algorithm: R = u G + v Q."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from batchsig._verdicts.faults import Fault
from batchsig.reference._abscissas import divide, double_ratio
from batchsig.reference._field import Element
from batchsig.reference._group import Group
from batchsig.reference._laws import Point
from batchsig.reference._multiply import in_subgroup
from batchsig.reference._rule import Rule


class Invalid(Exception):  # noqa: N818
    def __init__(self, fault: Fault) -> None:
        self.fault = fault


def require(condition: object, fault: Fault) -> None:
    if not condition:
        raise Invalid(fault)


@dataclass(frozen=True, eq=False)
class Claim:
    u: int
    v: int
    Q: Point
    abscissa: int  # Of R.
    sign: int


class Scheme(ABC):
    """Reads keys and signatures, and holds claims to its rule."""

    def __init__(self, group: Group, rule: Rule) -> None:
        self.group, self.rule = group, rule

    @abstractmethod
    def read_key(self, key: bytes) -> Point:
        """The Q of a claim. Raises `Invalid`."""

    @abstractmethod
    def read(self, key: bytes, Q: Point, message: bytes | None, signature: bytes) -> Claim:
        """Raises `Invalid`."""

    def cleared(self, abscissa: Element) -> Element | None:
        """The abscissa with the cofactor cleared, found without a square root."""
        if not self.rule.doublings:
            return abscissa
        ratio = (abscissa, self.group.field(1))
        for _ in range(self.rule.doublings):
            ratio = double_ratio(self.group, ratio)
        cleared: Element | None = divide(ratio)
        return cleared

    def abscissa_matches(self, claim: Claim, computed: Element | None) -> bool:
        """Compares R with a point whose cofactor has been cleared."""
        if computed is None:
            return False
        if self.rule.modulo_order:
            return int(computed) % self.group.n == claim.abscissa
        return computed == self.cleared(self.group.field(claim.abscissa))

    def holds(self, claim: Claim, P: Point) -> bool:
        """Exact single verification, given P = u G + v Q."""
        group = self.group
        P = group.clear_cofactor(P, self.rule.doublings)
        if not self.rule.has_sign:
            return self.abscissa_matches(claim, group.abscissa(P))
        R = group.lift(group.field(claim.abscissa), claim.sign)
        return R is not None and group.clear_cofactor(R, self.rule.doublings) == P

    def candidates(self, claim: Claim) -> list[Element]:
        """Every abscissa that R may have: on the curve, and on a binary curve in the subgroup."""
        group, size = self.group, self.group.curve.field_size
        values = range(claim.abscissa, size, group.n if self.rule.modulo_order else size)
        test = group.passes_trace_test if group.binary else group.has_abscissa
        return [x for x in map(group.field, values) if test(x)]

    def commitment(self, claim: Claim) -> Point:
        """R, where it is the only candidate and is fit for an equation; otherwise None."""
        candidates = self.candidates(claim)
        R = self.group.lift(candidates[0], claim.sign) if len(candidates) == 1 else None
        return R if R and (self.group.edwards or in_subgroup(self.group, R)) else None
