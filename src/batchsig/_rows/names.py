"""Finds the fields among a file's names."""

import re
from collections.abc import Sequence

from batchsig._kinds import Kind
from batchsig._rows.table import InputError, Problem, Selector
from batchsig._verdicts.envelopes import REPEATED_MEMBER
from batchsig._wording import Option, Wording


def matches(field: Selector, names: Sequence[str]) -> list[int]:
    """The positions of a field's exact name or, failing that, of its loose spellings."""
    exact = [i for i, name in enumerate(names) if name == field.name]
    wanted = _loose(field.name)
    return exact or [i for i, name in enumerate(names) if _loose(name) == wanted]


def locate(field: Selector, names: Sequence[str]) -> int | Problem:
    """A field's position. Neither it nor an object that holds it may be there twice."""
    found, role = matches(field, names), field.role
    if not found:
        shared = (" or ", Option(role.name)) if role.shared else ()
        absent = Wording(f"not among {_listing(names)}; pass ", Option(role.option), *shared)
        return Problem(absent, field.name)
    path = f"{names[found[0]]}."
    if any(names.count(name) > 1 for name in set(names) if path.startswith(f"{name}.")):
        return Problem(
            "repeated, so readers may differ on it", field.name, REPEATED_MEMBER.code.value
        )
    if len(found) > 1:
        twins = _listing([names[i] for i in found])
        return Problem(f"could be any of {twins}; rename one", field.name)
    return found[0]


def is_flat(kind: Kind, field: Selector, names: Sequence[str]) -> bool:
    """Whether a table's columns are the members of this envelope."""
    members = set(kind.signature_members) if field.bare else None
    return bool(members and members.issubset(names) and not matches(field, names))


def locate_columns(kind: Kind, fields: Sequence[Selector], names: Sequence[str]) -> list[int]:
    """`locate` for a header, without which no row can be read. A flat table needs every column."""
    flat = is_flat(kind, fields[0], names)
    members = [fields[0]._replace(name=name) for name in names if name] if flat else []
    positions = []
    for field in [*members, *fields[flat:]]:
        if isinstance(found := locate(field, names), Problem):
            lacking = [name for name in kind.signature_members if name not in names and field.bare]
            more = f", or export the signature too: {', '.join(lacking)}" if lacking else ""
            raise InputError(Wording(f"column {found.field}: ", found.reason, more))
        positions.append(found)
    return positions


def _loose(name: str) -> str:
    return re.sub(r"[\s_\-\ufeff\u200b]", "", name).casefold()


def _listing(names: Sequence[str]) -> str:
    shown = [repr(name[:40]) for name in names[:12]] + ["..."] * (len(names) > 12)
    return f"[{', '.join(shown)}]"
