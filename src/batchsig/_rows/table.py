"""What every reader is asked for, and what it produces."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from batchsig._kinds import Role
from batchsig._verdicts.reasons import ReasonCode

# Tells the user of something in the input that is not a row.
Remark: TypeAlias = Callable[[str], None]


class InputError(ValueError):
    """The input as a whole cannot be read."""


class AbsentFieldError(InputError):
    """No row has a field, so the fault is not the rows'."""


class Selector(NamedTuple):
    """Where a row has one of its item's values."""

    role: Role
    name: str  # What the file calls it.
    encoding: str | None = None  # How bytes are written as text, if they may be.
    bare: bool = False  # Whether a row may be this field alone, without its name.


class Problem(NamedTuple):
    """Why a row is invalid."""

    code: str
    reason: str
    field: str | None = None

    @classmethod
    def undecodable(cls, reason: str, field: str | None = None) -> "Problem":
        return cls(ReasonCode.UNDECODABLE.value, reason, field)


Cells: TypeAlias = Sequence[object] | Problem  # One for each field.
Row: TypeAlias = tuple[int | None, int, Cells]  # With its line number and its size.
