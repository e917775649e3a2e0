"""How tables and plots name the settings of a sweep."""

from collections.abc import Sequence

from batchsig.bench._sweep import SETTINGS, Row


def varying(rows: Sequence[Row]) -> list[str]:
    return [name for name in SETTINGS if len({row[name] for row in rows}) > 1]


def value(row: Row, name: str) -> str:
    if row[name] is None:
        return "all" if name == "signers" else "auto"
    return str(row[name])


def describe(row: Row, names: Sequence[str]) -> str:
    """Such as "P-256, SP, sub_batch=8"."""
    return ", ".join(
        value(row, name) if name in ("scheme", "algorithm") else f"{name}={value(row, name)}"
        for name in names
    )
