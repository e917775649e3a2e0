"""Reads envelopes that are in no table: one a line, or certificates in a PEM bundle."""

from collections.abc import Iterable, Iterator
from itertools import starmap

from batchsig._rows.streams import MAX_TEXT, Line
from batchsig._rows.table import InputError, Remark, Row


def read_lines(lines: Iterable[Line]) -> Iterator[Row]:
    """Yield a row for each line that is not blank."""

    def row(number: int, line: str) -> Row | None:
        text = line.lstrip("\ufeff").strip()
        if text.startswith('"') and text.endswith('"'):  # As jq prints a string.
            text = text[1:-1]
        elif not text:
            return None
        return number, len(text), (text,)

    return filter(None, starmap(row, lines))


def read_pem(lines: Iterable[Line], note: Remark) -> Iterator[Row]:
    """Yield a row for each block, even one that has lost its first line or its last."""
    block, start, skipped = "", 0, 0
    for number, line in lines:
        begins, ends = "-----BEGIN" in line, "-----END" in line
        if begins and block:
            yield start, len(block), (block,)
            block = ""
        if not block:
            start = number
        if block or begins or ends:
            block += line
        else:
            skipped += not line.isspace()
        if len(block) > MAX_TEXT:
            raise InputError(f"the PEM block on line {start} is longer than {MAX_TEXT >> 20} MiB")
        if ends:
            yield start, len(block), (block,)
            block = ""
    if block:
        yield start, len(block), (block,)
    if skipped:
        note(f"lines of text skipped between PEM blocks: {skipped}")
