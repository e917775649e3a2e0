"""Lists the files of a Parquet data set, with the columns that their directories' names hold."""

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import unquote

import pyarrow.fs

_SUFFIXES = (".parquet", ".parq", ".pq")
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


class Member(NamedTuple):
    """A file in the data set's directory."""

    path: str
    name: PurePosixPath  # From that directory.
    regular: bool  # Not a pipe, a device, or a link to nothing.

    @property
    def partitions(self) -> dict[str, str | None]:
        """The values of the `column=value` directories above it."""
        pairs = (part.split("=", 1) for part in self.name.parent.parts if "=" in part)
        return {unquote(k): None if v == _NULL_PARTITION else unquote(v) for k, v in pairs}

    @property
    def hidden(self) -> bool:
        """Whether it is named as writers name their logs and checksums. `_day=1` is a partition."""
        folders = [part for part in self.name.parent.parts if "=" not in part]
        return any(part.startswith((".", "_")) for part in (*folders, self.name.name))

    @property
    def may_hold_rows(self) -> bool:
        """Hadoop keeps unfinished and repeated work in `_temporary`."""
        named = self.name.suffix.lower() in _SUFFIXES
        return not self.hidden or (named and "_temporary" not in self.name.parts)

    @property
    def must_hold_rows(self) -> bool:
        return not self.hidden and self.name.suffix.lower() in ("", *_SUFFIXES)


def members(filesystem: Any, root: str) -> list[Member]:
    """Everything below `root` but its directories, with part 2 before part 10."""
    if isinstance(filesystem, pyarrow.fs.LocalFileSystem):  # Its listing drops broken links.
        found = {path.as_posix(): path.is_file() for path in _walk(Path(root))}
    else:
        entries = filesystem.get_file_info(pyarrow.fs.FileSelector(root, recursive=True))
        found = {e.path: e.is_file for e in entries if e.type != pyarrow.fs.FileType.Directory}
    paths = sorted(found, key=lambda path: re.sub(r"\d+", lambda run: run[0].zfill(20), path))
    return [Member(path, PurePosixPath(path).relative_to(root), found[path]) for path in paths]


def _walk(root: Path) -> Iterator[Path]:
    """Enter each directory once, however many links lead to it, and by its own name if it can."""
    pending, seen = [root], set()
    while pending:
        if (real := os.path.realpath(folder := pending.pop())) not in seen:
            seen.add(real)
            for path in sorted(folder.iterdir()):
                if path.is_dir():
                    pending.insert(0 if path.is_symlink() else len(pending), path)
                else:
                    yield path
