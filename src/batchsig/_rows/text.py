"""Tells JSON Lines from CSV by their content, and reads either."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from batchsig._rows import delimited, json_lines
from batchsig._rows.lines import split_lines, to_utf8
from batchsig._rows.table import CHUNK_BYTES, Chunk, Field, InputError, Row, chunks

_HEAD_LINES = 100  # A header must be among this many lines that are not blank.

_OTHER_FORMATS = {
    b"\x1f\x8b": "compressed with gzip; pipe it through zcat",
    b"\x28\xb5\x2f\xfd": "compressed with zstd; pipe it through zstdcat",
    b"\xfd7zXZ": "compressed with xz; pipe it through xzcat",
    b"BZh9": "compressed with bzip2; pipe it through bzcat",
    b"PK\x03\x04": "a ZIP archive or a workbook; unpack it, or save it as CSV",
}
_JSON_ARRAY = re.compile(rb"\s*\[\s*[{\]]")
_INDENTED_JSON = re.compile(rb'\s*\{\s*[\r\n]\s*"')


def read(
    blocks: Iterable[bytes],
    fields: Sequence[Field],
    charset: str | None,
    note: Callable[[str], None],
) -> Iterator[Chunk]:
    """Read a text file, given as blocks of bytes."""
    return chunks(_rows(split_lines(to_utf8(blocks, charset)), fields, note), len(fields))


def _rows(
    lines: Iterator[bytes], fields: Sequence[Field], note: Callable[[str], None]
) -> Iterator[Row]:
    head = _head(lines)
    lines = chain(head, lines)
    start = b"".join(line[:4096] for line in head).lstrip()
    if not start:
        return iter(())
    for magic, what in _OTHER_FORMATS.items():
        if start.startswith(magic):
            raise InputError(f"it is {what}")
    if _JSON_ARRAY.match(start):
        raise InputError("it is a JSON array, not JSON Lines; pipe it through jq -c '.[]'")
    if _INDENTED_JSON.match(start):
        raise InputError("it is indented JSON, not JSON Lines; pipe it through jq -c .")
    if start.startswith(b"{"):
        return json_lines.read(lines, fields)
    header = delimited.find_header(head, fields)
    complete = header is not None and header.found == len(fields)
    if not complete and any(line.lstrip().startswith(b"{") for line in head):
        return json_lines.read(lines, fields)
    if header is None or (b"\0" in start[:4096] and not complete):
        names = ", ".join(field.name for field in fields)
        raise InputError(f"it is not JSON Lines, Parquet, or CSV with the columns {names}")
    return delimited.read(lines, header, fields, note)


def _head(lines: Iterator[bytes]) -> list[bytes]:
    """Enough lines to tell the format: one object of JSON is enough."""
    head: list[bytes] = []
    count = size = 0
    for line in lines:
        head.append(line)
        size += len(line) + 64  # Its cost in memory, so that blank lines count too.
        text = line.strip()
        count += bool(text)
        is_object = count == 1 and text.startswith(b"{") and text.endswith(b"}")
        if is_object or count == _HEAD_LINES or size >= CHUNK_BYTES:
            break
    return head
