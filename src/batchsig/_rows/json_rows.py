"""Reads JSON Lines, and JSON documents.

The parser is `json`, because msgspec refuses a whole row for what real exports hold in fields that
are not verified: NaN, and half of a surrogate pair where a text was cut short.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any

from batchsig._rows import names
from batchsig._rows.streams import MAX_TEXT, Line
from batchsig._rows.table import AbsentFieldError, Cells, InputError, Problem, Row, Selector
from batchsig._wording import Wording

# What `raw_decode` calls: from a text and an index, the value there and the index after it.
_parse: Callable[[str, int], tuple[Any, int]] = json.JSONDecoder().scan_once  # type: ignore[attr-defined]
_ERRORS = (StopIteration, ValueError, RecursionError)
_VALUE_START = re.compile(r"\S")


def read_lines(lines: Iterable[Line], fields: Sequence[Selector]) -> Iterator[Row]:
    """Yield a row for each line that is not blank."""
    picker = _Picker(fields)
    pick = picker.pick
    for number, line in lines:
        if line[0] != "{":  # Files that were joined keep their byte-order marks.
            line = line.lstrip("\ufeff").strip()  # noqa: PLW2901
            if not line:
                continue
        try:
            record, end = _parse(line, 0)
            if (rest := line[end:]) != "\n" and rest.strip():
                raise json.JSONDecodeError("Extra data", line, end)
        except _ERRORS as error:
            yield number, len(line), Problem.undecodable(_cause(error, line)[1])
        else:
            del line
            yield number, end, pick(record)
            del record  # Before the next is read, since both may be large.
    picker.finish()


def read_document(text: str, fields: Sequence[Selector]) -> Iterator[Row]:
    """Yield a row for each element of an array, or for each of a series of indented objects."""
    if len(text) > MAX_TEXT:
        raise InputError(
            f"a JSON array or indented JSON is read up to {MAX_TEXT >> 20} MiB; "
            "make JSON Lines of it, as with jq -c '.[]'"
        )
    picker, end = _Picker(fields), 0
    while start := _VALUE_START.search(text, end):
        try:
            value, end = _parse(text, start.start())
        except _ERRORS as error:
            line, cause = _cause(error, text)
            raise InputError(f"line {line}: {cause}" if line else cause) from None
        for record in value if isinstance(value, list) else [value]:
            itself = fields[0].bare and (fields[0].role.structured or not isinstance(record, dict))
            yield None, 0, (record,) if itself else picker.pick(record)
    picker.finish()


def _cause(error: Exception, text: str) -> tuple[int | None, str]:
    """The line on which parsing failed, if that is known, and why."""
    if isinstance(error, StopIteration):
        error = json.JSONDecodeError("Expecting value", text, error.value)
    if isinstance(error, json.JSONDecodeError):
        return error.lineno, f"not JSON: {error.msg}: column {error.colno}"
    what = (
        "that is nested too deeply" if isinstance(error, RecursionError) else "with a huge number"
    )
    return None, f"JSON {what}"


class _Picker:
    """Takes the fields from each record, and notices one that no record has."""

    def __init__(self, fields: Sequence[Selector]) -> None:
        self._fields = fields
        self._depth = max(field.name.count(".") for field in fields)
        get = itemgetter(*(field.name for field in fields))
        self._exact = get if len(fields) > 1 else lambda record: (get(record),)
        self._locate = lru_cache(maxsize=8)(self._locate_among)
        self._unseen = list(fields)
        self._example: Sequence[str] | None = None  # The names in the first record.

    def pick(self, record: Any) -> Cells:
        if type(record) is not dict:
            return Problem.undecodable("not a JSON object")
        if self._depth:
            record = _flatten(record, self._depth)
        try:
            cells: Cells = self._exact(record)
        except KeyError:
            found, values = self._locate(tuple(record)), list(record.values())
            return found if isinstance(found, Problem) else [values[i] for i in found]
        if self._unseen:
            self._unseen = []
        return cells

    def _locate_among(self, given: Sequence[str]) -> list[int] | Problem:
        self._unseen = [field for field in self._unseen if not names.matches(field, given)]
        self._example = self._example or given
        return names.locate(self._fields, given)

    def finish(self) -> None:
        if self._unseen and self._example is not None:
            field = self._unseen[0]
            raise AbsentFieldError(
                Wording(f"no row has {field.name}: it is ", names.absence(field, self._example))
            )


def _flatten(record: dict[str, Any], depth: int) -> dict[str, Any]:
    """Add the members of nested objects, under dotted names that are not yet taken."""
    flat = dict(record)
    for name, value in record.items():
        if depth and type(value) is dict:
            for inner, member in _flatten(value, depth - 1).items():
                flat.setdefault(f"{name}.{inner}", member)
    return flat
