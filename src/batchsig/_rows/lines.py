"""Splits a text file of any character set into UTF-8 lines, in bounded memory."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import chain

from batchsig._rows.table import InputError

MAX_LINE = 64 << 20

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}

# Damage becomes the byte 0xff, which is not UTF-8 and so spoils only the cell that holds it.
codecs.register_error("batchsig.mark", lambda error: ("\udcff", getattr(error, "end", 0)))


def to_utf8(blocks: Iterable[bytes], charset: str | None) -> Iterator[bytes]:
    """Transcode a file. A byte-order mark is removed, and overrides `charset`."""
    blocks = iter(blocks)
    first = next(blocks, b"")
    for mark, name in _MARKS.items():
        if first.startswith(mark):
            first, charset = first.removeprefix(mark), name
            break
    charset = charset or _unmarked_charset(first[:4096])
    if charset == "utf-8":
        yield from chain([first], blocks)
        return
    try:
        for text in codecs.iterdecode(chain([first], blocks), charset, "batchsig.mark"):
            yield text.encode(errors="surrogateescape")
    except UnicodeError as error:
        raise InputError(f"not {charset}: {error}") from None


def _unmarked_charset(sample: bytes) -> str:
    """In UTF-16, every other byte of mostly ASCII text is zero."""
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if abs(even - odd) <= len(sample) // 4:
        return "utf-8"
    return "utf-16-be" if even > odd else "utf-16-le"


def split_lines(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Yield lines with their LF, CRLF or CR. Each block must be shorter than `MAX_LINE`."""
    return chain.from_iterable(_whole_lines(blocks))


def _whole_lines(blocks: Iterable[bytes]) -> Iterator[list[bytes]]:
    count = 0
    pieces: list[bytes] = []  # Of the last line so far, which the next block may continue.
    for block in blocks:
        if not block:
            continue
        lines = block.splitlines(keepends=True)
        if pieces and pieces[-1].endswith((b"\n", b"\r")):
            if pieces[-1].endswith(b"\r") and lines[0] == b"\n":
                pieces.append(lines.pop(0))
            yield [b"".join(pieces)]
            count, pieces = count + 1, []
        if not lines:
            continue
        if sum(map(len, pieces)) + len(lines[0].rstrip(b"\r\n")) > MAX_LINE:
            raise InputError(f"line {count + 1} is longer than {MAX_LINE >> 20} MiB")
        pieces.append(lines[0])
        if len(lines) > 1:
            lines[0] = b"".join(pieces)
            pieces = [lines.pop()]
            yield lines
            count += len(lines)
    if pieces:
        yield [b"".join(pieces)]
