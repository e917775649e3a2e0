"""Reads the caller's columns, a chunk at a time, into the immutable bytes that an engine takes."""

import re
from collections.abc import Iterable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from typing import Any

from batchsig._backends import in_place, plain
from batchsig._buffers import copy_bytes, is_byte_string, view_of
from batchsig._engine import Column, Fault, Settings
from batchsig._keys import KeyLike, explain_key, is_one_key, read_key
from batchsig._options import Prehash
from batchsig._reasons import Reason, explain_digest, explain_signature
from batchsig._result import Notes
from batchsig._schemes import Scheme


def as_column(values: Any, argument: str) -> Sequence[Any]:
    """The values as something with a length and slices."""
    if type(values) is list or type(values) is tuple:
        return values
    kind = type(values).__name__
    if isinstance(values, str) or is_byte_string(values):
        raise TypeError(
            f"{argument} is a single {kind}; pass a list with one entry per item, or use verify_one"
        )
    if (column := _from_library(values, argument)) is not None:
        return column
    if isinstance(values, AbstractSet | Mapping) or not isinstance(values, Iterable):
        raise TypeError(f"{argument} has type {kind}; pass a list with one entry per item")
    # An iterator may yield one buffer again and again, with new contents.
    return [item if type(item) is bytes else _copy_if_buffer(item) for item in values]


def _copy_if_buffer(item: object) -> object:
    data = copy_bytes(item)
    return item if data is None else data


def _from_library(values: Any, argument: str) -> Sequence[Any] | None:
    """A column from Arrow, Polars, NumPy or pandas."""
    if type(values).__module__.partition(".")[0] == "pandas" and getattr(values, "ndim", 0) == 1:
        if not hasattr(values.dtype, "pyarrow_dtype"):
            # Arrow would copy the objects. Each of pandas' missing values becomes None.
            return list(values.to_numpy(dtype=object, na_value=None))
    elif getattr(getattr(values, "dtype", None), "kind", None) == "S":
        raise TypeError(
            f"{argument} is a NumPy array of strings, which drops trailing zero bytes; "
            "pass a two-dimensional uint8 array, or an array of objects"
        )
    elif (view := view_of(values)) is not None and view.ndim > 1 and view.itemsize > 1:
        raise TypeError(f"{argument} is a matrix of wide numbers; pass one of uint8")
    try:
        column = in_place(values)
    except TypeError as error:
        raise TypeError(f"{argument} {error}; pass one column of a binary type") from None
    if column is None and hasattr(values, "to_pylist"):
        return list(values.to_pylist())
    return column


def read_bytes(value: object, argument: str, index: int | None = None) -> bytes | None:
    """A message or a signature for an engine."""
    if value is None or type(value) is bytes:
        return value
    data = copy_bytes(value)
    if data is None:
        remedy = "encode text, or decode hex or base64" if isinstance(value, str) else "convert it"
        raise TypeError(
            f"{argument}{'' if index is None else f'[{index}]'} has type {type(value).__name__}; "
            f"{remedy} to bytes"
        )
    return data


def _part(column: Sequence[Any], chunk: slice) -> Sequence[Any]:
    """A copy that no other thread can change. The core would copy a list again, but not a tuple."""
    whole = type(column) is list and chunk.stop - chunk.start == len(column)
    return tuple(column) if whole else column[chunk]


def _read_chunk(column: Sequence[Any], argument: str, chunk: slice) -> Column:
    values = _part(column, chunk)
    if plain(values):
        return values
    return [read_bytes(value, argument, i) for i, value in enumerate(values, chunk.start)]


class SignedMessages:
    """The messages and signatures of one call."""

    __slots__ = ("_messages", "_prehash", "_signatures", "size")

    def __init__(self, messages: object, signatures: object, prehash: Prehash | None) -> None:
        self._messages = as_column(messages, "messages")
        self._signatures = as_column(signatures, "signatures")
        self._prehash = prehash
        self.size = len(self._signatures)
        if len(self._messages) != self.size:
            raise ValueError(
                f"got {len(self._messages)} messages for {self.size} signatures; "
                "pass one message per signature"
            )

    def read(self, chunk: slice) -> tuple[Column, Column]:
        messages = _read_chunk(self._messages, "messages", chunk)
        if prehash := self._prehash:
            messages = [None if message is None else prehash(message) for message in messages]
        return messages, _read_chunk(self._signatures, "signatures", chunk)


class Keys:
    """The keys of one call: a column, or one key for all items."""

    __slots__ = ("_given", "_only", "_scheme")

    def __init__(self, scheme: Scheme, keys: KeyLike, size: int) -> None:
        self._scheme = scheme
        self._only: Column | None = None
        if type(keys) is not list and (is_one_key(keys) or not isinstance(keys, Iterable | None)):
            self._given: Sequence[KeyLike] = (keys,)
            self._only = (read_key(scheme, keys, "public_keys"),)
            return
        self._given = as_column(keys, "public_keys")
        if len(self._given) != size:
            raise ValueError(
                f"got {len(self._given)} keys for {size} signatures; "
                "pass one key per signature, or a single key, not in a list, for all of them"
            )

    def read(self, chunk: slice) -> Column:
        if self._only:
            return self._only
        keys = _part(self._given, chunk)
        if plain(keys, self._scheme.key_lengths):
            return keys
        # A key that signs often is unwrapped once: by value if it is text, else by identity.
        keys = list(keys)  # This keeps each object, and so its identity, alive.
        known: dict[object, bytes | None] = {}
        column = []
        for i, key in enumerate(keys, chunk.start):
            name = (type(key), key) if type(key) in (bytes, str) else id(key)
            if name not in known:
                known[name] = read_key(self._scheme, key, "public_keys", i)
            column.append(known[name])
        return column

    def explain(self, chunk: slice, positions: Iterable[int]) -> list[Reason | None]:
        """What is wrong with the keys at these positions within the chunk."""
        if self._only:
            reason = explain_key(self._scheme, self._given[0])
            return [reason for _ in positions]
        return [explain_key(self._scheme, self._given[chunk.start + i]) for i in positions]


def _positions(fault: Fault, faults: bytes) -> list[int]:
    return [match.start() for match in re.finditer(re.escape(bytes([fault])), faults)]


def take_notes(
    settings: Settings,
    faults: bytes,
    keys: Keys,
    chunk: slice,
    messages: Column,
    signatures: Column,
) -> Notes:
    """Word the faults that depend on the data now, so that a result need not keep the data."""
    bad_keys = _positions(Fault.KEY_ENCODING, faults)
    bad_signatures = _positions(Fault.SIGNATURE_ENCODING, faults)
    bad_digests = _positions(Fault.DIGEST_LENGTH, faults)
    if not (bad_keys or bad_signatures or bad_digests):
        return None
    notes: list[Reason | None] = [None] * len(faults)
    for i, reason in zip(bad_keys, keys.explain(chunk, bad_keys), strict=True):
        notes[i] = reason
    for i in bad_signatures:
        notes[i] = explain_signature(settings, signatures[i] or b"")
    for i in bad_digests:
        notes[i] = explain_digest(settings, messages[i] or b"")
    return notes
