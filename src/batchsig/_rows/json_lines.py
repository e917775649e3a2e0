"""Reads JSON Lines: one object a line."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from operator import itemgetter

import msgspec

from batchsig._rows.table import Field, Problem, Row, locate


def read(lines: Iterable[bytes], fields: Sequence[Field]) -> Iterator[Row]:
    """Yield a row for each line that is not blank."""
    decode = msgspec.json.Decoder(dict).decode
    exact_cells = itemgetter(*(field.name for field in fields))
    locate_among = lru_cache(maxsize=8)(partial(locate, fields))

    def loose_cells(record: dict[str, object]) -> Sequence[object] | Problem:
        found, values = locate_among(tuple(record)), list(record.values())
        return found if isinstance(found, Problem) else [values[i] for i in found]

    record: dict[str, object] | Problem
    for number, line in enumerate(lines, 1):
        try:
            record = decode(line)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            text = line.decode(errors="surrogateescape").lstrip("\ufeff").rstrip()
            if not text:
                continue
            record = _decode_leniently(text)
            if isinstance(record, Problem):
                yield number, 0, record
                continue
        cells: Sequence[object] | Problem
        try:
            cells = exact_cells(record)
        except KeyError:
            cells = loose_cells(record)
        yield number, len(line), cells


def _decode_leniently(text: str) -> dict[str, object] | Problem:
    """Unlike msgspec, this passes NaN and broken Unicode, which may be in fields we do not use."""
    try:
        record = json.loads(text, parse_int=float)
    except json.JSONDecodeError as error:
        return Problem.undecodable(f"not JSON: {error.msg}: column {error.colno}")
    except RecursionError:
        return Problem.undecodable("JSON that is nested too deeply")
    return record if isinstance(record, dict) else Problem.undecodable("not a JSON object")
