"""What every reader produces, and how it finds the fields among a file's names."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

CHUNK_ROWS = 16384
CHUNK_BYTES = 16 << 20


class InputError(ValueError):
    """The input as a whole cannot be read."""


class Field(NamedTuple):
    role: str  # key, message or signature.
    name: str  # What the file calls it.
    encoding: str | None  # How bytes are written as text, if they may be.


class Problem(NamedTuple):
    """Why a row is invalid."""

    code: str
    reason: str
    field: str | None = None

    @classmethod
    def undecodable(cls, reason: str, field: str | None = None) -> "Problem":
        return cls("undecodable", reason, field)


@dataclass
class Chunk:
    """Consecutive rows: a column for each field, with None in the rows that have a problem."""

    columns: Sequence[Any]
    problems: dict[int, Problem] = field(default_factory=dict)
    lines: Sequence[int] | None = None  # Where each row starts, in a text file.


# A text file's row: its line number, its size in bytes, and a cell for each field.
Row: TypeAlias = tuple[int, int, Sequence[object] | Problem]


def chunks(rows: Iterable[Row], width: int) -> Iterator[Chunk]:
    """Group rows. If reading fails, those read until then are yielded before the error."""
    rows = iter(rows)
    while True:
        cells: list[object] = []
        problems: dict[int, Problem] = {}
        lines: list[int] = []
        total, failure = 0, None
        try:
            for line, size, row in rows:
                if type(row) is Problem:
                    problems[len(lines)] = row
                    cells += [None] * width
                else:
                    cells += row
                lines.append(line)
                total += size
                if len(lines) == CHUNK_ROWS or total >= CHUNK_BYTES:
                    break
        except (InputError, OSError) as error:
            failure = error
        if lines:
            yield Chunk([cells[i::width] for i in range(width)], problems, lines)
        if failure:
            raise failure
        if not lines:
            return


def matches(field: Field, names: Sequence[str]) -> list[int]:
    """The positions of a field's exact name or, failing that, of its loose spellings."""
    exact = [i for i, name in enumerate(names) if name == field.name]
    wanted = _loose(field.name)
    return exact or [i for i, name in enumerate(names) if _loose(name) == wanted]


def locate(fields: Sequence[Field], names: Sequence[str]) -> list[int] | Problem:
    """Each field's position among `names`."""
    positions = []
    for wanted in fields:
        found = matches(wanted, names)
        if not found:
            remedy = f"pass --{wanted.role}-field" + (" or --key" if wanted.role == "key" else "")
            return Problem.undecodable(f"not among {_listing(names)}; {remedy}", wanted.name)
        if len(found) > 1:
            twins = _listing([names[i] for i in found])
            return Problem.undecodable(f"could be any of {twins}; rename one", wanted.name)
        positions += found
    return positions


def locate_columns(fields: Sequence[Field], names: Sequence[str]) -> list[int]:
    """`locate` for a header, without which no row can be read."""
    found = locate(fields, names)
    if isinstance(found, Problem):
        raise InputError(f"column {found.field}: {found.reason}")
    return found


def _loose(name: str) -> str:
    return re.sub(r"[\s_\-\ufeff\u200b]", "", name).casefold()


def _listing(names: Sequence[str]) -> str:
    shown = [repr(name[:40]) for name in names[:12]] + ["..."] * (len(names) > 12)
    return f"[{', '.join(shown)}]"
