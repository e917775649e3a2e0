"""Reads Parquet files and data sets, in parts that can be verified on other machines."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.fs
import pyarrow.parquet as pq

from batchsig._rows.judge import Findings, Judge
from batchsig._rows.table import CHUNK_BYTES, CHUNK_ROWS, Chunk, Field, InputError, locate_columns

_PART_ROWS = 1 << 16  # A part ends with the first row group that brings it to this size.

_BINARY_TYPES = (
    pa.types.is_binary,
    pa.types.is_large_binary,
    pa.types.is_binary_view,
    pa.types.is_fixed_size_binary,
)
_TEXT_TYPES = (
    pa.types.is_string,
    pa.types.is_large_string,
    pa.types.is_string_view,
    pa.types.is_null,
)


class Part(NamedTuple):
    """Consecutive row groups of one file."""

    filesystem: Any
    path: str
    columns: list[str]
    row_groups: list[int]
    start: int  # The rows of the file that come before it.
    rows: int


def plan(location: str, fields: Sequence[Field]) -> list[Part]:
    """Divide a file or a directory, given as a path or a URL, and check each file's columns."""
    with _errors_as_input(None):
        if "://" in location:
            filesystem, root = pyarrow.fs.FileSystem.from_uri(location)
        else:
            filesystem, root = pyarrow.fs.LocalFileSystem(), str(Path(location).absolute())
        paths = _files(filesystem, root)
    parts: list[Part] = []
    for path in paths:
        with _errors_as_input(None if path == root else path):
            parts += _parts(filesystem, path, fields)
    return parts


def read(part: Part) -> Iterator[Chunk]:
    """Yield a part's rows: binary columns as Arrow arrays, and text columns as lists."""
    with _errors_as_input(part.path), part.filesystem.open_input_file(part.path) as source:
        file = pq.ParquetFile(
            source, buffer_size=1 << 20, pre_buffer=False, page_checksum_verification=True
        )
        size = sum(file.metadata.row_group(i).total_byte_size for i in part.row_groups)
        batch_rows = max(1, min(CHUNK_ROWS, CHUNK_BYTES * part.rows // max(size, 1)))
        rows = 0
        for batch in file.iter_batches(
            batch_rows, part.row_groups, sorted(set(part.columns)), use_threads=False
        ):
            rows += len(batch)
            yield Chunk([_cells(batch[name]) for name in part.columns])
        if rows != part.rows:
            raise InputError(f"damaged: {rows:,} rows where its footer promises {part.rows:,}")


def verify(part: Part, judge: Judge) -> list[Findings]:
    """What a Dask worker does with a part."""
    return [judge(chunk) for chunk in read(part)]


def _files(filesystem: Any, root: str) -> list[str]:
    """As Spark and Dask do, pass over names that start with . or _, and put part 2 before 10."""
    kind = filesystem.get_file_info(root).type
    if kind == pyarrow.fs.FileType.NotFound:
        raise InputError("No such file or directory")
    if kind != pyarrow.fs.FileType.Directory:
        return [root]
    entries = filesystem.get_file_info(pyarrow.fs.FileSelector(root, recursive=True))
    paths = [
        entry.path
        for entry in entries
        if entry.type != pyarrow.fs.FileType.Directory
        and not re.search(r"(^|/)[._]", entry.path.removeprefix(root.rstrip("/")))
    ]
    return sorted(paths, key=lambda path: re.sub(r"\d+", lambda run: run[0].zfill(20), path))


def _parts(filesystem: Any, path: str, fields: Sequence[Field]) -> Iterator[Part]:
    with filesystem.open_input_file(path) as source:
        file = pq.ParquetFile(source)
        schema, metadata = file.schema_arrow, file.metadata
    columns = [schema.field(i) for i in locate_columns(fields, schema.names)]
    for column in columns:
        if not _is_any(column.type, _BINARY_TYPES + _TEXT_TYPES):
            raise InputError(f"column {column.name}: it holds {column.type}, not binary or text")
    groups: list[int] = []
    start = rows = 0
    for group in range(metadata.num_row_groups):
        groups.append(group)
        rows += metadata.row_group(group).num_rows
        if rows >= _PART_ROWS or (rows and group == metadata.num_row_groups - 1):
            yield Part(filesystem, path, [column.name for column in columns], groups, start, rows)
            groups, start, rows = [], start + rows, 0


def _is_any(kind: Any, tests: Sequence[Any]) -> bool:
    plain = kind.value_type if pa.types.is_dictionary(kind) else kind
    return any(test(plain) for test in tests)


def _cells(array: Any) -> Any:
    if _is_any(array.type, _BINARY_TYPES):
        return array
    try:
        return array.to_pylist()
    except UnicodeDecodeError:  # Leave the damage to the rows that hold it.
        cells = array.cast(pa.large_string()).view(pa.large_binary()).to_pylist()
        return [None if cell is None else cell.decode(errors="surrogateescape") for cell in cells]


@contextmanager
def _errors_as_input(path: str | None) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, InputError, UnicodeError) as error:
        raise InputError(f"{path}: {error}" if path else str(error)) from None
