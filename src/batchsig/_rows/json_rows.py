"""Reads JSON documents, JSON Lines, and envelopes that are one a line.

`json` has the last word, because msgspec shows no repeated name, and refuses what real exports hold
in fields that are not verified: NaN, and half of a surrogate pair where a text was cut short.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from operator import attrgetter, itemgetter
from typing import Any, TypeAlias

import msgspec

from batchsig._rows.names import locate
from batchsig._rows.skipping import Skipped
from batchsig._rows.streams import Line
from batchsig._rows.table import InputError, JsonText, Problem, Row, Selector
from batchsig._wording import Option, Wording

_Value: TypeAlias = tuple[Any, str]  # Parsed, and as the file has it.

# What `raw_decode` calls. An object is a tuple of pairs, so that a repeated name shows.
_scan: Callable[[str, int], tuple[Any, int]] = json.JSONDecoder(  # type: ignore[attr-defined]
    object_pairs_hook=tuple, parse_int=JsonText, parse_float=JsonText, parse_constant=JsonText
).scan_once
_VALUE_START = re.compile(r"[^\s\ufeff,:]")
_TOKEN = re.compile(r'(?s)([\[{])|([\]}])|"(?:[^"\\]++|\\.)*+"?')
_ESCAPED_NAME = re.compile(r"\\u00(2[eE]|3[0-9]|[4-7])")  # A field's name may be spelled so.
_TOO_DEEP = Problem("JSON that is nested too deeply")


def _parse(text: str, at: int) -> tuple[Any, int]:
    """The value that starts here, and where it ends."""
    try:
        return _scan(text, at)
    except StopIteration as stop:
        raise json.JSONDecodeError("Expecting value", text, stop.value) from None
    except RecursionError:
        depth = 0
        for token in _TOKEN.finditer(text, at):
            if not (depth := depth + bool(token[1]) - bool(token[2])):
                return _TOO_DEEP, token.end()
        raise json.JSONDecodeError("nested too deeply, and never closed", text, at) from None


def _series(text: str, at: int, end: int) -> Iterator[_Value]:
    while start := _VALUE_START.search(text, at, end):
        value, at = _parse(text, start.start())
        yield value, text[start.start() : at]


def _elements(text: str) -> Iterator[_Value]:
    """What an array holds. Of an object, its names and values by turns."""
    return _series(text, 1, len(text) - 1)


def _members(text: str) -> list[tuple[str, str]]:
    inner = _elements(text) if text[0] == "{" else iter(())
    return [(name, member) for (name, _), (_, member) in zip(inner, inner, strict=False)]


def _pairs(value: Any) -> Sequence[tuple[str, Any]]:
    return value if type(value) is tuple else ()


def _flatten(value: Any, members: Callable[[Any], Any], depth: int) -> list[tuple[str, Any]]:
    """An object's members, and those of the objects in it under dotted names."""
    flat = list(members(value))
    for name, member in flat[: len(flat) if depth else 0]:
        flat += [(f"{name}.{k}", v) for k, v in _flatten(member, members, depth - 1)]
    return flat


def _struct(paths: Sequence[list[str]], quoted: list[str]) -> Any:
    """A type with a string at the end of each path. The names on the way are added to `quoted`."""
    if not all(paths):
        return str
    names = dict.fromkeys(path[0] for path in paths)
    quoted += [f'"{name}"' for name in names]
    inner = [(f"m{k}", _struct([p[1:] for p in paths if p[0] == k], quoted)) for k in names]
    return msgspec.defstruct("Row", inner, rename=lambda name: name[1:], gc=False)


def _quick_reader(names: Sequence[str]) -> Callable[[str], Sequence[str] | None]:
    """Reads the usual row, whose fields are strings with names that plainly occur once."""
    paths, quoted = [name.split(".") for name in names], list[str]()
    nested = any(other.startswith(f"{name}.") for name in names for other in names)
    if nested or not all(re.fullmatch(r"(?a)\w+", step) for path in paths for step in path):
        return lambda _line: None
    decode = msgspec.json.Decoder(_struct(paths, quoted)).decode
    get: Callable[[Any], Any] = attrgetter(*("m" + ".m".join(path) for path in paths))
    counts = [*Counter(quoted).items(), *{(f'"{path[0]}.', 0) for path in paths if path[1:]}]

    def read(line: str) -> Sequence[str] | None:
        if line.count(":") != len(quoted):  # It may have other members.
            for name, count in counts:
                if line.count(name) != count:
                    return None
            if "\\" in line and _ESCAPED_NAME.search(line):
                return None
        try:
            cells = get(decode(line))
        except (msgspec.DecodeError, ValueError, RecursionError):
            return None
        return (cells,) if type(cells) is str else cells

    return read


class Reader:
    """Takes the fields from each JSON value. One that is an object or an array stays text."""

    def __init__(self, fields: Sequence[Selector], each: str | None, skipped: Skipped) -> None:
        self._fields, self._each, self._skipped = fields, each, skipped
        self._depth = max(field.name.count(".") for field in fields)
        self._structured = [i for i, field in enumerate(fields) if field.role.structured]
        self._locate = lru_cache(maxsize=16)(self._locate_among)

    def document(self, text: str, line: int | None = None) -> Iterator[Row]:
        """Yield a row for each value of a series, or for each element of one that is an array."""
        try:
            for value in _series(text, 0, len(text)):
                is_list = value[1][0] == "[" and not self._skipped.kind.is_wrapped(value[1])
                for row in _elements(value[1]) if is_list else [value]:
                    for each in _elements(self._list_in(row[1], line)) if self._each else [row]:
                        yield line, len(each[1]), self._cells(*each)
        except json.JSONDecodeError as error:
            remedy = () if line else ("; if each line is a row, pass ", Option("format", "jsonl"))
            cause = f"line {line or error.lineno}: {_cause(error)}"
            raise InputError(Wording(cause, *remedy)) from None

    def lines(self, lines: Iterable[Line]) -> Iterator[Row]:
        """Yield a row for each line that is not blank. No line bears on another."""
        first, quick = self._fields[0], _quick_reader([field.name for field in self._fields])
        parsed = '"' if first.role.structured else '"{'  # How a line starts if it is not the item.
        for number, line in lines:
            if first.bare or line[0] != "{":  # Files that were joined keep their byte-order marks.
                line = line.lstrip("\ufeff").strip()  # noqa: PLW2901
            if self._each:
                yield from self.document(line, number)
            elif line:
                row: Sequence[object]
                if first.bare and line[0] not in parsed:
                    row = (line, *self._kept(line)) if len(self._fields) > 1 else (line,)
                else:
                    row = quick(line) or self._line(line)
                size = len(line)
                del line
                yield number, size, row
                del row  # Before the next is read, since both may be large.

    def _line(self, line: str) -> Sequence[object]:
        try:
            value, end = _parse(line, 0)
            if line[end:].strip():
                raise json.JSONDecodeError("Extra data", line, end)
        except json.JSONDecodeError as error:
            return [Problem(_cause(error))] * len(self._fields)
        return self._cells(value, line)

    def _list_in(self, text: str, line: int | None) -> str:
        for step in str(self._each).split("."):
            found = [member for name, member in _members(text) if name == step]
            text = found[0] if len(found) == 1 else "twice" if found else "none"
            if text == "twice":
                break
        if text[0] != "[":
            cause = "has it twice" if text == "twice" else "has no list there"
            where = f"line {line}" if line else "a value"
            raise InputError(Wording(Option("each", self._each), f": {where} {cause}"))
        self._skipped.counts["lists"] += not _VALUE_START.search(text, 1, len(text) - 1)
        return text

    def _cells(self, value: Any, text: str) -> Sequence[object]:
        first = self._fields[0]
        if not first.bare or (text[0] == "{" and not first.role.structured):
            return self._pick(value, text)
        itself = JsonText(text) if text[0] in "[{" else value
        return (itself, *self._kept(text, value)) if self._fields[1:] else (itself,)

    def _kept(self, text: str, value: Any = None) -> Sequence[object]:
        """The other fields of a row that is itself the item."""
        try:
            if self._skipped.kind.is_wrapped(text):
                *_, (value, text) = _elements(text)
            return self._pick(value or _parse(text, 0)[0], text)[1:]
        except ValueError:
            return [None] * len(self._fields[1:])

    def _pick(self, value: Any, text: str) -> Sequence[object]:
        if type(value) is not tuple:
            problem = value if value is _TOO_DEEP else Problem("not a JSON object")
            return [problem] * len(self._fields)
        pairs = _flatten(value, _pairs, self._depth) if self._depth else value
        names, values = zip(*pairs) if pairs else ((), ())  # noqa: B905
        get, problems = self._locate(names)
        cells: Sequence[object] = get(values + problems)
        for i in self._structured:
            if type(cells[i]) in (tuple, list):
                texts = [JsonText(t) for _, t in _flatten(text.strip(), _members, self._depth)]
                both = zip(cells, get((*texts, *problems)), strict=True)
                return [t if type(cell) in (tuple, list) else cell for cell, t in both]
        return cells

    def _locate_among(self, names: Sequence[str]) -> tuple[Callable[[Any], Any], tuple[Any, ...]]:
        """What takes the fields' cells from a row's values and these problems after them."""
        found = tuple(locate(field, names) for field in self._fields)
        at = [each if isinstance(each, int) else len(names) + i for i, each in enumerate(found)]
        return itemgetter(*at) if at[1:] else itemgetter(slice(at[0], at[0] + 1)), found


def _cause(error: json.JSONDecodeError) -> str:
    return f"not JSON: {error.msg}: column {error.colno}"
