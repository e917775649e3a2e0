"""Finds the header of a CSV file, and tells its rows from titles and other text."""

import csv
import re
from collections.abc import Sequence
from typing import NamedTuple

from batchsig._rows.names import matches
from batchsig._rows.table import InputError, Selector

_MAX_HEADER = 1 << 20  # Characters.

# A key, a signature or an envelope, in any of the encodings. Prose has no such long words.
SHORTEST_DATA = 40
ENCODED = re.compile(rf'\s*"?[\w+/=.:\\-]{{{SHORTEST_DATA},}}+"?\s*', re.ASCII)


class Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]
    found: int  # How many of the fields it names.
    padded: bool  # Whether a space follows each delimiter, as in "a, b, c".


def find_header(head: Sequence[str], fields: Sequence[Selector]) -> Header | None:
    """The first line that names the most fields, or failing that has the most cells."""
    candidates = []
    for number, line in enumerate(head, 1):
        text = line[:_MAX_HEADER]
        for delimiter in [each for each in ",;\t|" if each in text] or [","]:
            padded = 0 < text.count(delimiter) == text.count(delimiter + " ")
            names = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
            found = sum(bool(matches(field, names)) for field in fields)
            if found == len(fields):
                return Header(number, delimiter, names, found, padded)
            if delimiter in text:
                candidates.append(Header(number, delimiter, names, found, padded))
    return max(candidates, key=lambda header: (header.found, len(header.names)), default=None)


def is_row(cells: Sequence[str], positions: Sequence[int], width: int) -> bool:
    """Whether these cells reach all the fields' positions, and hold data there."""
    return (
        len(cells) > max(positions)
        and sum(map(bool, cells)) >= min(2, width)
        and any(ENCODED.fullmatch(cells[i]) for i in positions)
    )


def check_titles(titles: Sequence[str], header: Header, positions: Sequence[int]) -> None:
    """Refuse a row above the header. One may start on any line, even after a stray quote."""
    for i, title in enumerate(titles):
        if title.isspace():
            continue
        cells = next(csv.reader(titles[i:], delimiter=header.delimiter, skipinitialspace=True))
        if is_row(cells, positions, len(header.names)):
            raise InputError(
                f"line {i + 1} looks like a row, but the header is on line {header.line}; "
                "move the header to the top"
            )
