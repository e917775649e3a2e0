"""Finds the fields among a file's names."""

import re
from collections.abc import Sequence

from batchsig._rows.table import AbsentFieldError, Problem, Selector
from batchsig._wording import Option, Wording


def matches(field: Selector, names: Sequence[str]) -> list[int]:
    """The positions of a field's exact name or, failing that, of its loose spellings."""
    exact = [i for i, name in enumerate(names) if name == field.name]
    wanted = _loose(field.name)
    return exact or [i for i, name in enumerate(names) if _loose(name) == wanted]


def locate(fields: Sequence[Selector], names: Sequence[str]) -> list[int] | Problem:
    """Each field's position among `names`."""
    positions = []
    for field in fields:
        found = matches(field, names)
        if not found:
            return Problem.undecodable(absence(field, names), field.name)
        if len(found) > 1:
            twins = _listing([names[i] for i in found])
            return Problem.undecodable(f"could be any of {twins}; rename one", field.name)
        positions += found
    return positions


def locate_columns(fields: Sequence[Selector], names: Sequence[str]) -> list[int]:
    """`locate` for a header, without which no row can be read."""
    found = locate(fields, names)
    if isinstance(found, Problem):
        raise AbsentFieldError(Wording(f"column {found.field}: ", found.reason))
    return found


def absence(field: Selector, names: Sequence[str]) -> Wording:
    one_for_all = (" or ", Option(field.role.name)) if field.role.shared else ()
    return Wording(f"not among {_listing(names)}; pass ", Option(field.role.option), *one_for_all)


def _loose(name: str) -> str:
    return re.sub(r"[\s_\-\ufeff\u200b]", "", name).casefold()


def _listing(names: Sequence[str]) -> str:
    shown = [repr(name[:40]) for name in names[:12]] + ["..."] * (len(names) > 12)
    return f"[{', '.join(shown)}]"
