"""Makes an envelope of a row whose columns are its members."""

import ast
import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from batchsig._kinds import Kind
from batchsig._rows.table import Problem

_NUMBER = re.compile(r"[0-9]{1,78}(\.0)?")  # Up to 2^256. pandas writes 1.0 in a column with nulls.
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"?')
# A string as pandas writes it in a list, or hex as DuckDB does.
_WRITTEN_STRING = re.compile(r"""(['"])(?:(?!\1)[^\\]|\\[\\'nrtxuU])*+\1?|\b0x[0-9a-fA-F]*+""")


def typed(kind: Kind, name: str, text: str | None) -> object:
    """The JSON value of a member that a table holds as text."""
    if name in kind.text_members:
        return text
    if not (text := text and text.strip()):
        return None
    if number := _NUMBER.fullmatch(text):
        return float(text) if number[1] else int(text)
    if text[0] != "[":
        return text
    try:
        is_json = not re.search("'|0x", _JSON_STRING.sub("", text))
        as_json = text if is_json else _WRITTEN_STRING.sub(_requote, text)
        return json.loads(as_json, object_pairs_hook=members)
    except (ValueError, RecursionError, SyntaxError) as error:
        return Problem(f"not a list in JSON: {error}", name)


def envelope(kind: Kind, cells: Mapping[str, str | Problem]) -> object:
    """The object that these cells make, or the problem of the first that has one."""
    found = {k: typed(kind, k, cell) if type(cell) is str else cell for k, cell in cells.items()}
    return next((each for each in found.values() if type(each) is Problem), found)


def _requote(string: re.Match[str]) -> str:
    return json.dumps(ast.literal_eval(string[0]) if string[1] else string[0])


def members(pairs: Iterable[tuple[Any, Any]]) -> object:
    """An object without its nulls. If a name is repeated it stays a list, which is no envelope."""
    given = [(name, value) for name, value in pairs if value is not None]
    return value if len(value := dict(given)) == len(given) else given
