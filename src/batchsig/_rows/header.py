"""Finds the header of a CSV file, and tells its rows from titles and other text."""

import csv
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from batchsig._kinds import Kind
from batchsig._rows.names import is_flat, matches
from batchsig._rows.skipping import Skipped
from batchsig._rows.streams import Line
from batchsig._rows.table import KEPT, InputError, Selector
from batchsig._wording import Option, Wording

DELIMITERS = ",;\t|"
# A key, a signature or an envelope, in any of the encodings. Prose has no such long words.
SHORTEST_DATA = 40
_ENCODED = re.compile(rf'\s*"?([\w+/=.:\\-]{{{SHORTEST_DATA},}}+)"?\s*', re.ASCII)


class Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]
    missing: int  # How many of the fields it lacks.
    padded: bool  # Whether a space follows each delimiter, as in "a, b, c".


def as_header(number: int, text: str, kind: Kind, fields: Sequence[Selector]) -> Iterator[Header]:
    """Each way to read a line as a header."""
    for delimiter in [each for each in DELIMITERS if each in text] or [","]:
        padded = 0 < text.count(delimiter) == text.count(delimiter + " ")
        names = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
        verified = [f for f in fields if f.role != KEPT and not is_flat(kind, f, names)]
        missing = sum(not matches(field, names) for field in verified)
        if delimiter in text or not missing:
            yield Header(number, delimiter, names, missing, padded)


def is_row(cells: Sequence[str], positions: Sequence[int], width: int) -> bool:
    """Whether these cells reach all the fields' positions, and hold data there."""
    return (
        len(cells) > max(positions)
        and sum(map(bool, cells)) >= min(2, width)
        and any(_ENCODED.fullmatch(cells[i]) for i in positions)
    )


def set_titles_aside(
    titles: Sequence[Line], header: Header, positions: Sequence[int], skipped: Skipped
) -> None:
    """Refuse a row above the header, or in it. One may start on any line, even an unsigned one."""
    texts = [text for _, text in titles]
    for i, (number, _) in enumerate(titles):
        cells = next(csv.reader(texts[i:], delimiter=header.delimiter, skipinitialspace=True))
        if is_row(cells, positions, len(header.names)):
            cause = f"line {number} looks like a row, but the header is on line {header.line}; "
            raise InputError(Wording(cause, "move it to the top, or pass ", Option("format")))
    # Many short names, such as c1 to c99, are no data.
    skipped.check(" ".join(n for n in header.names if len(n) > 20), "a name in the header")
    if titles:
        skipped.lines("".join(texts), titles[0][0], "above the header")
        skipped.remark(
            f"the header is on line {header.line}; lines of text skipped above it: {len(titles)}"
        )
