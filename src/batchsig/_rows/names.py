"""Finds the fields among a file's names."""

import re
from collections.abc import Sequence

from batchsig._kinds import Kind
from batchsig._rows.table import InputError, Problem, Selector
from batchsig._verdicts.reasons import ReasonCode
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
        return Problem("repeated, so unclear", field.name, ReasonCode.REPEATED_MEMBER.value)
    if len(found) > 1:
        twins = _listing([names[i] for i in found])
        return Problem(f"could be any of {twins}; rename one", field.name)
    return found[0]


def is_flat(kind: Kind, field: Selector, names: Sequence[str]) -> bool:
    """Whether a table's columns are the members of this envelope."""
    members = set(map(_loose, kind.signature_members if field.bare else ()))
    return bool(members and members.issubset(map(_loose, names)) and not matches(field, names))


def locate_columns(
    kind: Kind, fields: Sequence[Selector], names: Sequence[str]
) -> tuple[dict[str, int], list[int]]:
    """The positions of the envelope's members, if the table is flat, and of the other fields."""
    members: dict[str, int] = {}
    if flat := is_flat(kind, fields[0], names):
        known = {_loose(name): name for name in kind.member_names()}
        for i, name in enumerate(map(known.get, map(_loose, names))):
            if name and members.setdefault(name, i) != i:
                raise InputError(f"column {name}: repeated, perhaps in another spelling")
        for name in set(kind.nullable_members) - set(members):
            raise InputError(f"column {name}: not among {_listing(names)}; rename or add it")
    positions = []
    for field in fields[flat:]:
        if isinstance(found := locate(field, names), Problem):
            lacking = ", ".join(n for n in kind.signature_members if field.bare and n not in names)
            more = lacking and f", or export the signature too: {lacking}"
            raise InputError(Wording(f"column {found.field}: ", found.reason, more))
        positions.append(found)
    return members, positions


def _loose(name: str) -> str:
    return re.sub(r"[\s_\-\ufeff\u200b]", "", name).casefold()


def _listing(names: Sequence[str]) -> str:
    shown = [repr(name[:40]) for name in names[:12]] + ["..."] * (len(names) > 12)
    return f"[{', '.join(shown)}]"
