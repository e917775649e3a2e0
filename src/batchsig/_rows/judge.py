"""Verifies the rows of a chunk, and words what is wrong with them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from batchsig._kinds import Kind
from batchsig._rows.chunks import Chunk
from batchsig._rows.table import Problem, Selector
from batchsig._verdicts.reasons import wording_of
from batchsig._verdicts.result import BatchResult
from batchsig._wording import Option, Wording, spell


class Finding(NamedTuple):
    offset: int  # Among the rows of its `Findings`.
    line: int | None
    problem: Problem


class Findings(NamedTuple):
    """The verdicts on consecutive rows."""

    valid: list[bool]
    invalid: list[Finding]
    values: list[Any] | None  # One for each row, if they were asked for.

    @property
    def rows(self) -> int:
        return len(self.valid)


@dataclass(frozen=True)
class Judge:
    """How to verify a table. It is pickled for Dask's workers."""

    verify: Callable[..., BatchResult]  # A verifier's, given whatever is the same for all rows.
    kind: Kind
    fields: Sequence[Selector]
    spelling: Callable[[Option], str] = str  # Of the options that reasons name.
    keep_values: bool = False

    def __call__(self, chunk: Chunk) -> Findings:
        named = zip(self.fields, chunk.columns, strict=True)
        result = self.verify(**{field.role.argument: column for field, column in named})
        if len(result) != len(chunk.columns[0]) or any(result[i] for i in chunk.problems):
            raise RuntimeError("the verdicts do not fit the rows")
        invalid = []
        for i in result.invalid:
            if not (problem := chunk.problems.get(i)):
                reason = result.reason(i)
                assert reason is not None
                words = Wording(wording_of(reason), chunk.hints.get(i, ""))
                problem = Problem(reason.code.value, words)
            problem = problem._replace(reason=spell(problem.reason, self.spelling))
            invalid.append(Finding(i, chunk.lines[i] if chunk.lines else None, problem))
        return Findings(list(result), invalid, result.values if self.keep_values else None)
