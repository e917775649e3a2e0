"""The parsers of cpp/envelope in plain Python: their specification, and their stand-ins."""

import base64
import hashlib
import json
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import Any, TypeAlias

from batchsig._engines.choice import keccak256
from batchsig._envelopes import rlp
from batchsig._inputs.encodings import from_base64url


def split_token(token: bytes) -> tuple[bytes, bytes, bytes, bytes] | None:
    """A compact JWS's header, payload, signed text and signature. None unless it is canonical."""
    try:
        header, payload, signature = map(_canonical, token.split(b".", 2))
    except ValueError:
        return None
    return header, payload, token.rpartition(b".")[0], signature


def _canonical(text: bytes) -> bytes:
    data = from_base64url(text.decode())
    if base64.urlsafe_b64encode(data).rstrip(b"=") != text:
        raise ValueError("the base64url is not canonical")
    return data


def outline_json(text: bytes) -> tuple[int, int]:
    """The depth of a JSON text, and the members of all its objects, repeats included."""
    marks = re.sub(rb'(?s)"(?:[^"\\]|\\.?)*+"?', b"", text)
    depths = accumulate(((mark in b"[{") - (mark in b"]}") for mark in marks), initial=0)
    return max(depths), marks.count(b":")


def keccak256_each(messages: Iterable[bytes], _backend: str) -> list[bytes]:
    return list(map(keccak256, messages))


class _FlawError(Exception):
    """Has the words of cpp/envelope/flaw.hpp."""


def _require(holds: object, flaw: str) -> None:
    if not holds:
        raise _FlawError(flaw)


def check_events(
    texts: Iterable[bytes],
) -> tuple[dict[int, tuple[bytes, bytes, bytes]], dict[int, str]]:
    """By index, the key, id and signature of each Nostr event whose id is right; and the flaws."""
    read, flawed = {}, {}
    for i, text in enumerate(texts):
        try:
            read[i] = _check_event(_plain_event(text))
        except _FlawError as error:
            flawed[i] = str(error)
    return read, flawed


def _compact(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode()


def _plain_event(text: bytes) -> dict[str, Any]:
    """Plain JSON is, but for white space, what `_compact` writes."""
    _require(outline_json(text)[0] <= 4, "not plain")
    try:
        event = json.loads(text.decode())
        is_plain = _compact(event) == re.sub(rb'("(?:[^"\\]|\\.)*+")|\s', rb"\1", text)
    except ValueError:
        raise _FlawError("not plain") from None
    match event:
        case ["EVENT", inner] | ["EVENT", str(), inner]:
            event = inner
    _require(is_plain and type(event) is dict, "not plain")
    _require({name: type(value) for name, value in event.items()} == _EVENT, "not plain")
    _require(0 <= event["created_at"] < 2**63 and 0 <= event["kind"] < 2**16, "not plain")
    for tag in event["tags"]:
        _require(type(tag) is list and set(map(type, tag)) == {str}, "not plain")
    return dict(event)


_SIGNED = {"pubkey": str, "created_at": int, "kind": int, "tags": list, "content": str}
_EVENT = {"id": str, **_SIGNED, "sig": str}


def _check_event(event: dict[str, Any]) -> tuple[bytes, bytes, bytes]:
    _require(re.fullmatch("[0-9a-f]{64}", event["pubkey"]), "key hex")
    _require(re.fullmatch("[0-9a-f]{128}", event["sig"]), "signature hex")
    digest = hashlib.sha256(_compact([0, *map(event.get, _SIGNED)])).digest()
    _require(digest.hex() == event["id"], "wrong id")
    return bytes.fromhex(event["pubkey"]), digest, bytes.fromhex(event["sig"])


def encode_objects(_texts: Iterable[bytes]) -> dict[int, tuple[Any, ...]]:
    """By index, what `transaction_objects.encode_object` gives for some of these JSON texts.

    That function is the specification, and reads whichever texts are left out.
    """
    return {}


def encode_fields(forms: str, fields: Sequence[object]) -> bytes | None:
    """The RLP list of these fields, or None unless each is bytes or JSON-RPC's hex.

    A field's form is "n" for a number, "d" for data, or "e" for bytes that are encoded already.
    """
    contents = []
    for form, field in zip(forms, fields, strict=True):
        if isinstance(field, bytes):
            data = bytes(field)
        elif isinstance(field, str) and form in _HEX and _HEX[form].fullmatch(field):
            data = bytes.fromhex("0" * (len(field) % 2) + field[2:])
        else:
            return None
        data = data.lstrip(b"\0") if form == "n" else data
        contents.append(data if form == "e" else rlp.encode(data))
    return rlp.as_list(b"".join(contents))


_HEX = {"n": re.compile("0x[0-9a-fA-F]{1,64}"), "d": re.compile("0x(?:[0-9a-fA-F]{2})*+")}

_Shape: TypeAlias = Callable[[Any], None]  # It raises a flaw of any other item.


def _data(item: rlp.Item) -> None:
    _require(isinstance(item, bytes), "list for string")


def _sized(*sizes: int) -> _Shape:
    def check(item: bytes) -> None:
        _data(item)
        _require(len(item) in sizes, "wrong size")

    return check


def _number(most: int) -> _Shape:
    def check(item: bytes) -> None:
        _sized(*range(most + 1))(item)
        _require(item[:1] != b"\0", "leading zero")

    return check


def _list_of(shape: _Shape, least: int = 0) -> _Shape:
    def check(items: list[rlp.Item]) -> None:
        _require(isinstance(items, list), "string for list")
        for item in items:
            shape(item)
        _require(len(items) >= least, "empty list")

    return check


def _record(*shapes: _Shape) -> _Shape:
    def check(fields: list[rlp.Item]) -> None:
        _require(isinstance(fields, list), "string for list")
        _require(len(fields) >= len(shapes), "too few fields")
        _require(len(fields) <= len(shapes), "too many fields")
        for at, (shape, field) in enumerate(zip(shapes, fields, strict=True)):
            try:
                shape(field)
            except _FlawError as error:
                raise _FlawError(error.args[0], at) from None

    return check


_U64, _U256, _ADDRESS, _RECIPIENT = _number(8), _number(32), _sized(20), _sized(0, 20)
_ACCESS = _list_of(_record(_ADDRESS, _list_of(_sized(32))))
_AUTHORIZATION = _record(_U256, _ADDRESS, _U64, _number(1), _U256, _U256)
_FEES = (_U256, _U64, _U256, _U256, _U64)  # The chain, the nonce, two fees and the gas.
_UNSIGNED = {
    b"": (_U64, _U256, _U64, _RECIPIENT, _U256, _data),
    b"\1": (_U256, _U64, _U256, _U64, _RECIPIENT, _U256, _data, _ACCESS),
    b"\2": (*_FEES, _RECIPIENT, _U256, _data, _ACCESS),
    b"\3": (*_FEES, _ADDRESS, _U256, _data, _ACCESS, _U256, _list_of(_sized(32), least=1)),
    b"\4": (*_FEES, _ADDRESS, _U256, _data, _ACCESS, _list_of(_AUTHORIZATION, least=1)),
}
_BLOB_LISTS = _record(_list_of(_sized(4096 * 32)), _list_of(_sized(48)), _list_of(_sized(48)))


def _check_sidecar(sidecar: list[Any], hashes: list[bytes]) -> None:
    has_cells = sidecar[:1] == [b"\1"]  # EIP-7594
    try:
        _BLOB_LISTS(sidecar[has_cells:])
    except _FlawError:
        raise _FlawError("sidecar shape") from None
    blobs, commitments, proofs = sidecar[has_cells:]
    _require(len(hashes) <= 6, "too many blobs")
    each = 128 if has_cells else 1
    _require(len(blobs) == len(commitments) == len(hashes) == len(proofs) / each, "sidecar count")
    versioned = [b"\1" + hashlib.sha256(point).digest()[1:] for point in commitments]
    _require(hashes == versioned, "wrong commitment")


def read_transactions(
    raws: Iterable[bytes], _backend: str
) -> tuple[dict[int, tuple[bytes | None, bytes, bytes]], dict[int, tuple[str, int | None]]]:
    """By index, each transaction's chain, signing hash and recoverable signature; and the flaws.

    The chain is a number as RLP holds it, or None before EIP-155. A flaw comes with the place of
    the field that has it, or None.
    """
    read, flawed = {}, {}
    for i, raw in enumerate(raws):
        try:
            read[i] = _read_transaction(raw)
        except (_FlawError, ValueError) as error:
            flaw, field, *_ = *error.args, None
            flawed[i] = flaw, field
    return read, flawed


def _read_transaction(raw: bytes) -> tuple[bytes | None, bytes, bytes]:
    prefix = raw[:1] if raw[:1] < b"\x80" else b""
    _require(prefix in _UNSIGNED, "unknown type")
    body: Any
    body, end = rlp.take(raw, len(prefix), lists=5)
    _require(end == len(raw), "trailing bytes")
    _require(isinstance(body, list), "no list")
    sidecar = None
    if prefix == b"\3" and body and isinstance(body[0], list):
        body, *sidecar = body
    _record(*_UNSIGNED[prefix], _U256, _U256, _U256)(body)
    *fields, v, r, s = body
    if sidecar is not None:
        _check_sidecar(sidecar, fields[-1])
    _require(prefix or v or r or s, "unsigned")

    v = int.from_bytes(v)
    if prefix:
        chain, sign = fields[0], v
    elif v >= 35:
        chain, sign = rlp.from_number((v - 35) // 2), (v - 35) % 2
        fields += [chain, b"", b""]
    else:
        chain, sign = None, v - 27
    _require(sign in (0, 1), "typed v" if prefix else "legacy v")
    signature = r.rjust(32, b"\0") + s.rjust(32, b"\0") + bytes([sign])
    return chain, keccak256(prefix + rlp.encode(fields)), signature
