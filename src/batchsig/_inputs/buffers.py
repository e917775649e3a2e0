"""Bytes-like objects, which may be mutable and so are copied before anything reads them."""

import sys
from collections.abc import Sequence
from typing import Any, TypeAlias

# Python 3.11 has no type for "supports the buffer protocol"; any such object is accepted.
BytesLike: TypeAlias = bytes | bytearray | memoryview

# None is a null. A key is SEC1 or bare x then y for ECDSA, and 32 bytes otherwise.
ByteStrings: TypeAlias = Sequence[bytes | None]


def view_of(value: Any) -> memoryview | None:
    if isinstance(value, str):  # NumPy's strings are buffers too.
        return None
    try:
        view = memoryview(value)
    except (TypeError, ValueError, BufferError):
        return None
    # NumPy's numbers, and its arrays of object pointers, are buffers but hold no byte string.
    return view if view.ndim and "O" not in view.format else None


def is_masked(value: Any) -> bool:
    """Whether any part of a NumPy array is masked. Its buffer does not show that."""
    masked_array = getattr(sys.modules.get("numpy.ma"), "MaskedArray", ())
    return isinstance(value, masked_array) and 1 in value.mask.tobytes()


def copy_bytes(value: object) -> bytes | None:
    """The contents of a bytes-like object, or None for anything else."""
    view = view_of(value)
    return None if view is None or is_masked(value) else view.tobytes()


def is_byte_string(value: object) -> bool:
    """Whether this is a one-dimensional buffer of bytes, as opposed to a column of them."""
    view = view_of(value)
    return view is not None and view.ndim == view.itemsize == 1
