"""`--output`: every row's verdict, in a file that appears whole or not at all."""

import csv
import json
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Self, TypeAlias

from batchsig._cli.report import Step
from batchsig._cli.terminal import Failure, printable
from batchsig._extras import require

_Table: TypeAlias = dict[str, Sequence[Any]]
_Write: TypeAlias = Callable[[_Table], None]

_to_json = json.JSONEncoder(default=str).encode
# Where a formula would start. In many countries a spreadsheet also starts a cell at each semicolon.
_FORMULA = re.compile(r'(^|;)(?=[ "]*[=+\-@])')


@contextmanager
def _json_lines(path: Path, names: list[str]) -> Iterator[_Write]:
    with path.open("w", encoding="ascii") as file:
        yield lambda columns: file.writelines(
            _to_json(dict(zip(names, row, strict=True))) + "\n"
            for row in zip(*columns.values(), strict=True)
        )


@contextmanager
def _csv(path: Path, names: list[str]) -> Iterator[_Write]:
    def write(columns: _Table) -> None:
        columns["valid"] = ["true" if valid else "false" for valid in columns["valid"]]
        texts = map(_as_text, columns["value"])  # Each starts with { or 0x.
        columns["value"] = [text and text.replace(";", r"\u003b") for text in texts]
        if "file" in columns:
            name = _FORMULA.sub(r"\1'", printable(columns["file"][0]))
            columns["file"] = [name] * len(columns["file"])
        writer.writerows(zip(*columns.values(), strict=True))

    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(names)
        yield write


@contextmanager
def _parquet(path: Path, names: list[str]) -> Iterator[_Write]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def write(columns: _Table) -> None:
        columns["value"] = list(map(_as_text, columns["value"]))
        if "file" in columns:
            columns["file"] = [printable(columns["file"][0])] * len(columns["file"])
        writer.write_table(pa.table(columns, schema=schema))

    types = {"row": pa.int64(), "valid": pa.bool_(), "file_row": pa.int64()}
    schema = pa.schema([(name, types.get(name, pa.string())) for name in names])
    with path.open("wb") as file, pq.ParquetWriter(file, schema) as writer:
        yield write


def _as_text(value: object) -> str | None:
    return value if value is None or isinstance(value, str) else _to_json(value)


_FORMATS: dict[str, Callable[[Path, list[str]], AbstractContextManager[_Write]]] = {
    ".jsonl": _json_lines,
    ".ndjson": _json_lines,
    ".csv": _csv,
    ".parquet": _parquet,
}


class Output:
    """Writes a draft beside the file. Only `finish` puts it in the file's place."""

    def __init__(self, name: str, inputs: Iterable[str]) -> None:
        self._name, self._path = name, Path(os.path.realpath(name))
        self._writing = ExitStack()
        self._write: _Write | None = None
        with self._errors():
            suffix = Path(name).suffix.lower()
            if suffix not in _FORMATS:
                raise OSError(f"the name must end with one of {', '.join(_FORMATS)}")
            if suffix == ".parquet":
                require("parquet", "writing Parquet")
            if self._path.exists() and not self._path.is_file():
                raise OSError("it is not a regular file")
            if any(self._path.is_relative_to(os.path.realpath(each)) for each in inputs):
                raise OSError("it is part of the input")
            self._format = _FORMATS[suffix]
            self._folder = tempfile.TemporaryDirectory(prefix=".batchsig-", dir=self._path.parent)
        self._draft = Path(self._folder.name, "draft")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_details: object) -> None:
        with self._folder, suppress(OSError):  # An unfinished draft need not reach the disk.
            self._writing.close()

    def add(self, step: Step, start: int) -> None:
        """Write a step's rows, which have `start` others before them."""
        valid, invalid, values = step.findings
        size = len(valid)
        assert values is not None
        codes: list[str | None] = [None] * size
        for offset, _, problem in invalid:
            codes[offset] = problem.code
        columns: _Table = {
            "row": range(start + 1, start + size + 1),
            "valid": valid,
            "code": codes,
            "value": [f"0x{each.hex()}" if type(each) is bytes else each for each in values],
        }
        if step.file is not None:
            columns["file"] = [step.file] * size
            columns["file_row"] = range(step.file_start + 1, step.file_start + size + 1)
        with self._errors():
            if self._write is None:
                self._write = self._writing.enter_context(self._format(self._draft, list(columns)))
            self._write(columns)

    def finish(self) -> None:
        with self._errors():
            self._writing.close()
            with self._draft.open("ab") as draft:
                os.fsync(draft)
            if self._path.exists():
                shutil.copymode(self._path, self._draft)
            self._draft.replace(self._path)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ModuleNotFoundError) as error:
            cause = getattr(error, "strerror", None) or error
            raise Failure(f"--output {self._name}: {cause}") from None
