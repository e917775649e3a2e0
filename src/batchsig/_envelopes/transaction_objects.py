"""Brings a JSON-RPC object to the raw transaction, whether a node, web3.py or a data frame gave it.

The core encodes the hex that nodes write. Whatever it declines is read here, or gets its cause.
"""

import re
from binascii import unhexlify
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from batchsig._envelopes import rlp
from batchsig._envelopes.parsers import encode_fields
from batchsig._inputs.buffers import copy_bytes
from batchsig._inputs.cells import as_list, exact_integer, is_null
from batchsig._verdicts import transactions as why
from batchsig._verdicts.envelopes import Refusal
from batchsig._verdicts.reasons import Reason

# A raw transaction, and the chain, hash and sender that its object states. Nobody signed those.
Given: TypeAlias = tuple[bytes, bytes | None, bytes | None, bytes | None]
_Members: TypeAlias = Mapping[str, Any]
_Reader: TypeAlias = Callable[[Any], bytes]  # Its ValueError says what the value is.


def _data(value: object) -> bytes:
    if isinstance(value, str):
        try:
            if value.startswith("0x"):
                return unhexlify(value[2:])
        except ValueError:
            pass
        raise ValueError(_flaw_in_hex(value) or "has an odd number of digits")
    if (data := copy_bytes(value)) is None:
        raise ValueError(f"has type {type(value).__name__}, not hex or bytes")
    return data


def _number(value: object) -> bytes:
    if isinstance(value, bytes):
        return bytes(value).lstrip(b"\0")
    if not isinstance(value, str):
        if (number := exact_integer(value)) < 0:
            raise ValueError("is negative")
        return rlp.from_number(number)
    if (flaw := _flaw_in_hex(value)) or not 2 < len(value) <= 66:
        raise ValueError(flaw or f"has {len(value) - 2} digits, not 1 to 64")
    return rlp.from_number(int(value, 16))


_HEX = re.compile("0x[0-9a-fA-F]*")


def _flaw_in_hex(text: str) -> str | None:
    if _HEX.fullmatch(text):
        return None
    return "is not hex" if text.startswith("0x") else "is text that does not begin with 0x"


def _read(read: _Reader, name: str, value: object) -> bytes:
    try:
        return read(value)
    except ValueError as cause:
        raise Refusal(why.field(name, "is missing" if is_null(value) else cause)) from None


def _optional(read: _Reader, name: str, value: object) -> bytes | None:
    if value is None or (type(value) is not str and is_null(value)):
        return None
    return _read(read, name, value)


def _either(read: _Reader, members: _Members, name: str, alias: str) -> object:
    """A member that has two names. If both are given, they must agree."""
    value, other = members.get(name), members.get(alias)
    if other is None or (type(value) is type(other) is str and value == other):
        return value
    given = {_optional(read, name, value), _optional(read, alias, other)} - {None}
    if len(given) > 1:
        raise Refusal(why.field(name, f"and {alias!r} differ"))
    return next(iter(given), None)


def _entries(value: object) -> list[Any]:
    if (entries := as_list(value)) is None:
        raise ValueError(f"has type {type(value).__name__}, not list")
    return entries


def _hashes(value: object) -> bytes:
    hashes = _entries(value)
    return encode_fields("d" * len(hashes), hashes) or rlp.encode(list(map(_data, hashes)))


class Record:
    """A list of fields, which an object has under these names."""

    def __init__(self, *names: str) -> None:
        self.names = names
        self._forms = "".join("e" if n in _LISTS else "d" if n in _DATA else "n" for n in names)
        self._lists = [(at, name) for at, name in enumerate(names) if name in _LISTS]

    def encode(self, values: list[Any]) -> bytes:
        for at, name in self._lists:
            values[at] = _read(_LISTS[name], name, values[at])
        return encode_fields(self._forms, values) or rlp.as_list(
            b"".join(map(_encode_field, self.names, values))
        )

    def encode_each(self, value: object) -> bytes:
        """A list of such records."""
        encoded = []
        for entry in _entries(value):
            if type(entry) is not dict and not isinstance(entry, Mapping):
                raise ValueError(f"has an entry of type {type(entry).__name__}, not an object")
            try:
                encoded.append(self.encode(list(map(entry.get, self.names))))
            except Refusal as refusal:
                raise ValueError(why.in_entry(refusal.reason)) from None
        return rlp.as_list(b"".join(encoded))


def _encode_field(name: str, value: Any) -> bytes:
    if name in _LISTS:
        return bytes(value)  # It is encoded already.
    if name == "to" and is_null(value):  # It creates a contract.
        return rlp.encode(b"")
    return rlp.encode(_read(_data if name in _DATA else _number, name, value))


_DATA = ("to", "input", "address")  # Any other field is a list or a number.
_LISTS: dict[str, _Reader] = {"storageKeys": _hashes, "blobVersionedHashes": _hashes}
_LISTS["accessList"] = Record("address", "storageKeys").encode_each
_LISTS["authorizationList"] = Record("chainId", "address", "nonce", "yParity", "r", "s").encode_each

_CALL, _SIGNATURE = ("gas", "to", "value", "input"), ("v", "r", "s")
_DYNAMIC_FEE = ("chainId", "nonce", "maxPriorityFeePerGas", "maxFeePerGas", *_CALL, "accessList")
# By the prefix of the raw transaction.
TYPES = {
    b"": Record("nonce", "gasPrice", *_CALL, *_SIGNATURE),
    b"\1": Record("chainId", "nonce", "gasPrice", *_CALL, "accessList", *_SIGNATURE),
    b"\2": Record(*_DYNAMIC_FEE, *_SIGNATURE),
    b"\3": Record(*_DYNAMIC_FEE, "maxFeePerBlobGas", "blobVersionedHashes", *_SIGNATURE),
    b"\4": Record(*_DYNAMIC_FEE, "authorizationList", *_SIGNATURE),
}
_PREFIXES = {hex(int.from_bytes(prefix)): prefix for prefix in TYPES}
# The columns that are read of a table of transactions.
MEMBERS = {"type", "data", "yParity", "hash", "from"}.union(*(t.names for t in TYPES.values()))


def encode_object(members: _Members) -> Given:
    get = members.get
    prefix = _PREFIXES.get(kind) if type(kind := get("type")) is str else None
    if prefix is None:
        prefix = _read_type(members)
    record = TYPES[prefix]
    values = list(map(get, record.names))
    if "data" in members:
        values[record.names.index("input")] = _either(_data, members, "input", "data")
    if prefix:
        values[-3] = _either(_number, members, "v", "yParity")
    try:
        raw = prefix + record.encode(values)
    except Refusal as refusal:
        raise Refusal(_why_no_transaction(members) or refusal.reason) from None
    return (
        raw,
        None if prefix else _optional(_number, "chainId", get("chainId")),
        _optional(_data, "hash", get("hash")),
        _optional(_data, "from", get("from")),
    )


def _read_type(members: _Members) -> bytes:
    prefix = _optional(_number, "type", members.get("type")) or b""
    if prefix in TYPES:
        return prefix
    is_signed = any(_optional(_number, name, members.get(name)) for name in "rs")
    raise Refusal(why.unknown_type(int.from_bytes(prefix), is_signed=is_signed))


def _why_no_transaction(members: _Members) -> Reason | None:
    """The cause behind a missing member, if the object is something else altogether."""
    if not (is_null(members.get("r")) and is_null(members.get("s"))):
        return None
    if "result" in members or "jsonrpc" in members:
        return why.REPLY
    return why.BLOCK if "transactions" in members else why.NO_SIGNATURE
