"""Reads Parquet files and data sets, in splits that can be verified on other machines."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.fs
import pyarrow.parquet as pq

from batchsig._rows import data_set, names
from batchsig._rows.chunks import CHUNK_BYTES, CHUNK_ROWS, Chunk
from batchsig._rows.judge import Findings, Judge
from batchsig._rows.table import InputError, Remark, Selector
from batchsig._wording import Wording

_SPLIT_ROWS = 1 << 16  # A split ends with the first row group that brings it to this size.
_NAMES_SHOWN = 10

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
_OBJECT_TYPES = (pa.types.is_struct, pa.types.is_map)


class _Location(NamedTuple):
    path: tuple[str, ...]  # Through the structs that hold it. Empty for a partition's column,
    value: str | None = None  # which has this value in every row.


class Split(NamedTuple):
    """Consecutive row groups of one file."""

    filesystem: Any
    path: str
    columns: list[_Location]
    row_groups: list[int]
    start: int  # The rows of the file that come before it.
    rows: int


def plan(location: str, fields: Sequence[Selector], note: Remark) -> list[Split]:
    """Divide a file or a directory, given as a path or a URL, and check each file's columns."""
    with _errors_as_input(None):
        if "://" in location:
            filesystem, root = pyarrow.fs.FileSystem.from_uri(location)
        else:
            filesystem, root = pyarrow.fs.LocalFileSystem(), Path(location).absolute().as_posix()
        kind = filesystem.get_file_info(root).type
        if kind == pyarrow.fs.FileType.NotFound:
            raise InputError("No such file or directory")
        if kind != pyarrow.fs.FileType.Directory:
            return list(_splits(filesystem, root, fields, {}))
        members = data_set.members(filesystem, root)
    splits: list[Split] = []
    left_out = []
    for member in members:
        with _errors_as_input(member.path):
            found = _member_splits(filesystem, member, fields)
        splits += found or []
        if found is None:
            left_out.append(member)
    if left_out:
        left_out.sort(key=lambda member: member.name.suffix == ".crc")  # Those of interest first.
        shown = [str(member.name) for member in left_out[:_NAMES_SHOWN]]
        more = ", ..." * (len(left_out) > _NAMES_SHOWN)
        note(f"files left out of the data set: {len(left_out)} ({', '.join(shown)}{more})")
    return splits


def read(split: Split, fields: Sequence[Selector]) -> Iterator[Chunk]:
    """Yield a split's rows: binary columns as Arrow arrays, and the others as lists."""
    with _errors_as_input(split.path), split.filesystem.open_input_file(split.path) as source:
        file = pq.ParquetFile(
            source, buffer_size=1 << 20, pre_buffer=False, page_checksum_verification=True
        )
        size = sum(file.metadata.row_group(i).total_byte_size for i in split.row_groups)
        most = min(CHUNK_ROWS, CHUNK_BYTES * split.rows // max(size, 1))
        stored = sorted({".".join(column.path) for column in split.columns if column.path})
        rows = 0
        # The footer counts a repeated value once, so one row is read to learn the true size.
        for batch in file.iter_batches(1, split.row_groups, stored, use_threads=False):
            fitting = CHUNK_BYTES * len(batch) // max(batch.nbytes, 1)
            file.reader.set_batch_size(max(1, min(most, fitting)))
            rows += len(batch)
            yield Chunk(fields).add(_cells(batch, column) for column in split.columns)
        if rows != split.rows:
            raise InputError(f"damaged: {rows:,} rows where its footer promises {split.rows:,}")


def verify(split: Split, judge: Judge) -> list[Findings]:
    """What a Dask worker does with a split."""
    return list(map(judge, read(split, judge.fields)))


def _member_splits(
    filesystem: Any, member: data_set.Member, fields: Sequence[Selector]
) -> list[Split] | None:
    """None for a file that holds none of the data set's rows."""
    if not member.may_hold_rows:
        return None
    try:
        return list(_splits(filesystem, member.path, fields, member.partitions))
    except (pa.ArrowInvalid, InputError):
        if member.must_hold_rows(filesystem):
            raise
        return None


def _splits(
    filesystem: Any, path: str, fields: Sequence[Selector], partitions: Mapping[str, str | None]
) -> Iterator[Split]:
    with filesystem.open_input_file(path) as source:
        file = pq.ParquetFile(source)
        columns, metadata = _columns(file.schema_arrow, fields, partitions), file.metadata
    groups: list[int] = []
    start = rows = 0
    for group in range(metadata.num_row_groups):
        groups.append(group)
        rows += metadata.row_group(group).num_rows
        if rows >= _SPLIT_ROWS or (rows and group == metadata.num_row_groups - 1):
            yield Split(filesystem, path, columns, groups, start, rows)
            groups, start, rows = [], start + rows, 0


def _columns(
    schema: Any, fields: Sequence[Selector], partitions: Mapping[str, str | None]
) -> list[_Location]:
    offered = [(".".join(path), _Location(path), kind) for path, kind in _paths(schema)]
    offered += [
        (name, _Location((), value), pa.string())
        for name, value in partitions.items()
        if name not in schema.names
    ]
    chosen = [offered[i] for i in names.locate_columns(fields, [name for name, _, _ in offered])]
    for field, (name, _, kind) in zip(fields, chosen, strict=True):
        if not _is_any(kind, _BINARY_TYPES + _TEXT_TYPES + _OBJECT_TYPES * field.role.structured):
            raise InputError(f"column {name}: it holds {kind}, not binary or text")
    return [column for _, column, _ in chosen]


def _paths(members: Any, above: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    """The path and type of each column of a schema, and of each member of its structs."""
    for member in members:
        yield (path := (*above, member.name)), member.type
        if pa.types.is_struct(member.type):
            yield from _paths(member.type, path)


def _is_any(kind: Any, tests: Sequence[Any]) -> bool:
    plain = kind.value_type if pa.types.is_dictionary(kind) else getattr(kind, "storage_type", kind)
    return any(test(plain) for test in tests)


def _cells(batch: Any, column: _Location) -> Any:
    if not column.path:
        return [column.value] * len(batch)
    array = batch[column.path[0]]
    for name in column.path[1:]:  # Unlike `field`, `flatten` keeps a null struct's members null.
        array = array.flatten()[array.type.get_field_index(name)]
    array = getattr(array, "storage", array)  # Of JSON, UUID and other extension types.
    if _is_any(array.type, _BINARY_TYPES):
        return array
    if _is_any(array.type, _OBJECT_TYPES):  # A struct has null for a member that a row lacks.
        return [
            None if cell is None else {k: v for k, v in dict(cell).items() if v is not None}
            for cell in array.to_pylist()
        ]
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
        cause = error.args[0] if isinstance(error, InputError) else str(error)
        raise InputError(Wording(f"{path}: " if path else "", cause)) from None
