"""Reads CSV, whether its delimiter is a comma, a semicolon, a tab or a bar."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from batchsig._rows.lines import MAX_LINE
from batchsig._rows.table import Field, Problem, Row, locate_columns, matches

_MAX_HEADER = 1 << 20  # Bytes.


class Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]
    found: int  # How many of the fields it names.
    padded: bool  # Whether a space follows each delimiter, as in "a, b, c".


def find_header(head: Sequence[bytes], fields: Sequence[Field]) -> Header | None:
    """The first line that names the most fields, or failing that has the most cells."""
    candidates = []
    for number, line in enumerate(head, 1):
        text = line[:_MAX_HEADER].decode(errors="surrogateescape")
        for delimiter in ",;\t|":
            if delimiter not in text:
                continue
            padded = text.count(delimiter) == text.count(delimiter + " ")
            try:
                names = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
            except csv.Error:
                continue
            found = sum(bool(matches(field, names)) for field in fields)
            candidates.append(Header(number, delimiter, names, found, padded))
            if found == len(fields):
                return candidates[-1]
    return max(candidates, key=lambda header: (header.found, len(header.names)), default=None)


def read(
    lines: Iterable[bytes], header: Header, fields: Sequence[Field], note: Callable[[str], None]
) -> Iterator[Row]:
    """Yield the rows below the header, and `note` whatever else is not a blank line."""
    positions = locate_columns(fields, header.names)
    width, last = len(header.names), max(positions)
    lines = iter(lines)
    if titles := sum(bool(line.strip()) for line in islice(lines, header.line - 1)):
        note(f"the header is on line {header.line}; lines of text skipped above it: {titles}")
    next(lines)
    empty = 0
    for number, size, cells in _records(lines, header):
        if isinstance(cells, Problem):
            yield number, 0, cells
        elif not any(map(str.strip, cells)):
            empty += len(cells) > 1
        elif len(cells) <= last:
            lost = next(f for f, i in zip(fields, positions, strict=True) if i >= len(cells))
            reason = f"missing: the row ends after {len(cells)} of {width} cells"
            yield number, 0, Problem.undecodable(reason, lost.name)
        elif len(cells) > width and any(map(str.strip, cells[width:])):
            reason = f"{len(cells)} cells under a header of {width}; is a quote missing?"
            yield number, 0, Problem.undecodable(reason)
        else:
            yield number, size, [cells[i] for i in positions]
    if empty:
        note(f"lines skipped that hold only delimiters: {empty}")


def _records(
    lines: Iterator[bytes], header: Header
) -> Iterator[tuple[int, int, list[str] | Problem]]:
    """Split lines into cells. A quoted cell may span lines, but a stray quote swallows none."""
    csv.field_size_limit(MAX_LINE)
    delimiter, number = header.delimiter, header.line

    def parse(source: Iterable[bytes]) -> list[str] | Problem:
        texts = (line.decode(errors="surrogateescape") for line in source)
        reader = csv.reader(texts, delimiter=delimiter, skipinitialspace=header.padded, strict=True)
        try:
            return next(reader)
        except csv.Error:
            return Problem.undecodable("not CSV: a quote is not closed at the end of its cell")

    def continued(taken: list[bytes]) -> Iterator[bytes]:
        yield taken[0]
        size = len(taken[0])
        while size <= MAX_LINE and (line := next(lines, b"")):
            taken.append(line)
            size += len(line)
            yield line

    for line in lines:
        if b'"' not in line and not header.padded:  # Several times faster than the csv module.
            number += 1
            text = line.decode(errors="surrogateescape")
            yield number, len(line), text.rstrip("\r\n").split(delimiter)
            continue
        taken = [line]
        cells = parse(continued(taken))
        if isinstance(cells, Problem):
            for offset, alone in enumerate(taken, 1):
                yield number + offset, len(alone), parse([alone])
        else:
            yield number + 1, sum(map(len, taken)), cells
        number += len(taken)
