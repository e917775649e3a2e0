"""Tells the formats of text apart by their content, and reads any of them."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import chain

from batchsig._kinds import Kind
from batchsig._rows import bare, delimited, json_rows, streams
from batchsig._rows.chunks import CHUNK_BYTES, Chunk, chunks
from batchsig._rows.header import ENCODED, find_header
from batchsig._rows.streams import MAX_TEXT, Line, Stream
from batchsig._rows.table import InputError, Remark, Row, Selector
from batchsig._wording import Option, Wording

_HEAD_LINES = 100  # A header must be among this many lines that are not blank.

_JSON_DOCUMENT = re.compile(r'\[\s*[\[{"\]]|\{[ \t]*[\r\n]\s*"')  # An array, or indented.
_LONG_DER = (b"\x30\x81", b"\x30\x82")


def read(
    stream: Stream, kind: Kind, fields: Sequence[Selector], charset: str | None, note: Remark
) -> Iterator[Chunk]:
    """Read a file that is not Parquet."""
    if kind.pem and stream.peek().startswith(_LONG_DER):
        _check_bare(fields)
        yield Chunk(fields).add([[stream.read(MAX_TEXT)]])
        return
    with streams.as_text(stream, charset) as text:
        start = stream.peek().decode(text.encoding, "ignore").lstrip()
        wrapped = kind.wrapper and kind.wrapper.match(start)
        try:
            if _JSON_DOCUMENT.match(start) and not wrapped:
                rows = json_rows.read_document(text.read(MAX_TEXT + 1), fields)
            elif start.startswith("{") or wrapped:
                text.reconfigure(newline=None)  # It is quicker, and JSON needs no line ending kept.
                rows = _json_lines(streams.lines(text), fields)
            else:
                rows = _by_first_lines(streams.lines(text), kind, fields, note)
            yield from chunks(rows, fields)
        except UnicodeError as error:
            raise InputError(f"not {text.encoding}: {error}") from None


def _check_bare(fields: Sequence[Selector]) -> None:
    if not fields[0].bare:
        cause = "it holds certificates and no fields; pass "
        raise InputError(Wording(cause, Option("issuer"), ", and no ", Option("field")))


def _json_lines(lines: Iterator[Line], fields: Sequence[Selector]) -> Iterator[Row]:
    if fields[0].bare and fields[0].role.structured:  # Its verifier parses it, and more strictly.
        return bare.read_lines(lines)
    return json_rows.read_lines(lines, fields)


def _by_first_lines(
    lines: Iterator[Line], kind: Kind, fields: Sequence[Selector], note: Remark
) -> Iterator[Row]:
    head = _head(lines)
    lines = chain(iter([*enumerate(head, 1)]), lines)  # It lets go of the head once past it.
    if all(map(str.isspace, head)):
        return _json_lines(lines, fields)  # Any reader finds no rows in an empty file.
    csv.field_size_limit(2 * MAX_TEXT)
    header = find_header(head, fields)
    if header and header.found == len(fields):
        return delimited.read(lines, header, fields, note)
    if "[" in (stripped := [line[:80].strip() for line in head]):
        start = stripped.index("[") + 1
        raise InputError(f"a JSON array starts on line {start}; remove the text around it")
    if any(line.lstrip().startswith("{") for line in head):
        return _json_lines(lines, fields)
    if kind.pem and any(line.startswith("-----BEGIN") for line in head):
        _check_bare(fields)
        return bare.read_pem(lines, note)
    if fields[0].bare and (header is None or any(map(ENCODED.fullmatch, head))):
        return bare.read_lines(lines)
    if header is None or "\0" in header.names[-1]:
        names = ", ".join(field.name for field in fields)
        unread = f"it is not JSON Lines, Parquet, or CSV with the columns {names}"
        raise InputError(Wording(unread, "; if it is text but not UTF-8, pass ", Option("charset")))
    return delimited.read(lines, header, fields, note)  # It names the column that is missing.


def _head(lines: Iterator[Line]) -> list[str]:
    head: list[str] = []
    count = size = 0
    for _, line in lines:
        head.append(line)
        size += len(line) + 64  # Its cost in memory, so that blank lines count too.
        count += not line.isspace()
        if count == _HEAD_LINES or size >= CHUNK_BYTES:
            break
    return head
