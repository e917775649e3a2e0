"""Opens the inputs of `batchsig verify`, and judges them a step at a time."""

import shutil
import sys
import tempfile
from collections.abc import Generator, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from batchsig._cli.report import Step
from batchsig._cli.terminal import note
from batchsig._extras import require
from batchsig._rows import streams, text
from batchsig._rows.judge import Findings, Judge
from batchsig._rows.table import InputError, Remark
from batchsig._wording import Wording

if TYPE_CHECKING:
    from batchsig._rows.parquet import Split

_PARQUET_MAGIC = b"PAR1"


def steps(
    sources: Sequence[str], judge: Judge, charset: str | None, scheduler: str | None
) -> Generator[Step, None, None]:
    """Judge each source in turn: a path, a URL, or - for standard input."""
    for i, source in enumerate(sources):
        name = "standard input" if source == "-" else source
        label = name if len(sources) > 1 else None
        rows = 0
        try:
            for step in _steps(source, judge, charset, scheduler, _notes_on(label)):
                fraction = None if step.fraction is None else (i + step.fraction) / len(sources)
                placed = step if step.file else step._replace(file=label, file_start=rows)
                yield placed._replace(fraction=fraction)
                rows += step.findings.rows
            if not rows:
                raise InputError("no rows")
        except (InputError, ModuleNotFoundError) as error:
            raise InputError(Wording(f"{name}: ", error.args[0])) from None
        except OSError as error:
            raise InputError(f"{name}: {error.strerror or error}") from None


def local_path(source: str) -> str | None:
    """None for standard input, and for the URL of another file system."""
    for prefix in ("file://localhost/", "file:///"):
        if source.startswith(prefix):
            path = unquote(source.removeprefix(prefix), errors="surrogateescape")
            return path if Path(path).drive else "/" + path
    return None if source == "-" or "://" in source else source


def _notes_on(file: str | None) -> Remark:
    return lambda text: note(f"{file}: {text}" if file else text)


def _steps(
    source: str, judge: Judge, charset: str | None, scheduler: str | None, note: Remark
) -> Iterator[Step]:
    path = local_path(source)
    if source != "-" and (scheduler is not None or path is None or Path(path).is_dir()):
        yield from _parquet_steps(path or source, judge, scheduler, note)
        return
    if path is None and sys.stdin is None:
        raise InputError("it is closed")
    size = Path(path).stat().st_size if path and Path(path).is_file() else None
    buffering = 0 if size else -1  # Only a pipe needs a buffer of its own, to give full reads.
    file = sys.stdin.buffer if path is None else Path(path).open("rb", buffering)  # noqa: SIM115
    with streams.unpacked(file) as stream:  # It closes the file.
        if not stream.peek().startswith(_PARQUET_MAGIC):
            for findings in map(judge, text.read(stream, judge.kind, judge.fields, charset, note)):
                yield Step(findings, file.tell() / size if size else None)
        elif path and size and stream.raw is file:
            yield from _parquet_steps(path, judge, None, note)
        else:  # Parquet is read from its end, so it has to be saved first.
            with tempfile.TemporaryDirectory() as folder:
                with (saved := Path(folder, "input.parquet")).open("wb") as copy:
                    shutil.copyfileobj(stream, copy)
                yield from _parquet_steps(str(saved), judge, None, note)


def _parquet_steps(
    location: str, judge: Judge, scheduler: str | None, note: Remark
) -> Iterator[Step]:
    if scheduler is not None:
        require("dask", "--scheduler")
    require("parquet", "reading Parquet")
    from batchsig._rows import parquet

    splits = parquet.plan(location, judge.fields, note)
    results: Iterable[tuple[Split, Iterable[Findings]]]
    if scheduler is None:
        results = ((split, map(judge, parquet.read(split, judge.fields))) for split in splits)
    else:
        from batchsig._cli.cluster import verify_on_cluster

        results = verify_on_cluster(scheduler, splits, judge)
    several = len({split.path for split in splits}) > 1
    done, total = 0, sum(split.rows for split in splits)
    for split, chunks in results:
        start = split.start
        for findings in chunks:
            done += findings.rows
            yield Step(findings, done / total, split.path if several else None, start)
            start += findings.rows
