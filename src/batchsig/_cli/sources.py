"""Opens the input of `batchsig verify`, and judges it a step at a time."""

import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Generator, Iterable, Iterator
from contextlib import nullcontext
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from batchsig._cli.report import Step
from batchsig._cli.terminal import note
from batchsig._extras import require
from batchsig._rows import text
from batchsig._rows.judge import Findings, Judge

if TYPE_CHECKING:
    from batchsig._rows.parquet import Part

_BLOCK_BYTES = 1 << 20
_PARQUET_MAGIC = b"PAR1"


def steps(
    source: str, judge: Judge, charset: str | None, scheduler: str | None
) -> Generator[Step, None, None]:
    """Judge `source`: a path, a URL, or - for standard input."""
    if scheduler is not None or "://" in source or (source != "-" and Path(source).is_dir()):
        yield from _parquet_steps(source, judge, scheduler)
        return
    with nullcontext(sys.stdin.buffer) if source == "-" else Path(source).open("rb") as stream:
        first = stream.read(_BLOCK_BYTES)
        size = _size(stream)
        if not first.startswith(_PARQUET_MAGIC):
            blocks = chain([first], iter(partial(stream.read, _BLOCK_BYTES), b""))
            for chunk in text.read(blocks, judge.fields, charset, note):
                yield Step(judge(chunk), stream.tell() / size if size else None)
        elif size and source != "-":
            yield from _parquet_steps(source, judge, None)
        else:  # Parquet is read from its end, so a pipe has to be saved first.
            with tempfile.TemporaryDirectory() as folder:
                with (saved := Path(folder, "input.parquet")).open("wb") as copy:
                    copy.write(first)
                    shutil.copyfileobj(stream, copy)
                yield from _parquet_steps(str(saved), judge, None)


def _size(stream: BinaryIO) -> int | None:
    """The length of a regular file."""
    try:
        status = os.fstat(stream.fileno())
    except OSError:
        return None
    return status.st_size if stat.S_ISREG(status.st_mode) else None


def _parquet_steps(location: str, judge: Judge, scheduler: str | None) -> Iterator[Step]:
    if scheduler is not None:
        require("dask", "--scheduler")
    require("parquet", "reading Parquet")
    from batchsig._rows import parquet

    parts = parquet.plan(location, judge.fields)
    results: Iterable[tuple[Part, Iterable[Findings]]]
    if scheduler is None:
        results = ((part, map(judge, parquet.read(part))) for part in parts)
    else:
        from batchsig._cli.cluster import verify_on_cluster

        results = verify_on_cluster(scheduler, parts, judge)
    several = len({part.path for part in parts}) > 1
    done, total = 0, sum(part.rows for part in parts)
    for part, chunks in results:
        start = part.start
        for findings in chunks:
            done += findings.rows
            yield Step(findings, done / total, part.path if several else None, start)
            start += findings.rows
