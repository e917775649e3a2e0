"""The parsers of cpp/envelope in plain Python: their specification, and their stand-ins."""

import base64
import hashlib
import json
import re
from collections.abc import Callable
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
    """The depth of a JSON text, and the members of its outermost objects, repeats included."""
    depth = members = arrays = objects = 0
    for mark in re.sub(rb'(?s)"(?:[^"\\]|\\.?)*+"?', b"", text).decode("latin-1"):
        arrays += (mark == "[") - (mark == "]")
        objects += (mark == "{") - (mark == "}")
        members += mark == ":" and objects == 1
        depth = max(depth, arrays + objects)
    return depth, members


def check_event(
    limit: int,
    event_id: str,
    pubkey: str,
    created_at: int,
    kind: int,
    tags: list[list[str]],
    content: str,
    sig: str,
) -> tuple[bytes, bytes, bytes] | str:
    """A Nostr event's key, id and signature, or a word for its fault.

    A lone surrogate raises `UnicodeEncodeError`.
    """
    fields = [0, pubkey, created_at, kind, tags, content]
    text = json.dumps(fields, separators=(",", ":"), ensure_ascii=False).encode()
    stated, signature = event_id.encode(), sig.encode()
    if not re.fullmatch("[0-9a-f]{64}", pubkey) or not re.fullmatch(b"[0-9a-f]{128}", signature):
        return "hex"
    if len(text) > limit:
        return "size"
    digest = hashlib.sha256(text).digest()
    if digest.hex().encode() != stated:
        return "id"
    return bytes.fromhex(pubkey), digest, bytes.fromhex(sig)


_Shape: TypeAlias = Callable[[rlp.Item], bool]


def _data(item: rlp.Item) -> bool:
    return isinstance(item, bytes)


def _sized(*sizes: int) -> _Shape:
    return lambda item: _data(item) and len(item) in sizes


def _number(most: int) -> _Shape:
    return lambda item: _data(item) and len(item) <= most and item[:1] != b"\0"


def _among(*values: bytes) -> _Shape:
    return lambda item: item in values


def _list_of(shape: _Shape, least: int = 0) -> _Shape:
    return lambda item: isinstance(item, list) and len(item) >= least and all(map(shape, item))


def _record(*shapes: _Shape) -> _Shape:
    return lambda item: (
        isinstance(item, list)
        and len(item) == len(shapes)
        and all(shape(field) for shape, field in zip(shapes, item, strict=True))
    )


_U64, _U256, _ADDRESS, _RECIPIENT = _number(8), _number(32), _sized(20), _sized(0, 20)
_ACCESS = _list_of(_record(_ADDRESS, _list_of(_sized(32))))
_AUTHORIZATION = _record(_U256, _ADDRESS, _U64, _among(b"", b"\1"), _U256, _U256)
_FEES = (_U256, _U64, _U256, _U256, _U64)  # The chain, the nonce, two fees and the gas.
_UNSIGNED = (
    (_U64, _U256, _U64, _RECIPIENT, _U256, _data),
    (_U256, _U64, _U256, _U64, _RECIPIENT, _U256, _data, _ACCESS),
    (*_FEES, _RECIPIENT, _U256, _data, _ACCESS),
    (*_FEES, _ADDRESS, _U256, _data, _ACCESS, _U256, _list_of(_sized(32), least=1)),
    (*_FEES, _ADDRESS, _U256, _data, _ACCESS, _list_of(_AUTHORIZATION, least=1)),
)
_BLOB_LISTS = _record(_list_of(_sized(4096 * 32)), _list_of(_sized(48)), _list_of(_sized(48)))


def _fits_sidecar(sidecar: list[Any], hashes: list[bytes]) -> bool:
    has_cells = sidecar[:1] == [b"\1"]  # EIP-7594
    if not _BLOB_LISTS(sidecar[has_cells:]):
        return False
    blobs, commitments, proofs = sidecar[has_cells:]
    return (
        len(blobs) == len(hashes) <= 6
        and len(proofs) == len(blobs) * (128 if has_cells else 1)
        and hashes == [b"\1" + hashlib.sha256(point).digest()[1:] for point in commitments]
    )


def read_transaction(raw: bytes) -> tuple[bytes | None, bytes, bytes] | str:
    """A transaction's chain, signing hash and recoverable signature, or a word for its fault.

    The chain is a number as RLP holds it, or None before EIP-155.
    """
    prefix = raw[:1] if raw[:1] < b"\x80" else b""
    if prefix not in (b"", b"\1", b"\2", b"\3", b"\4"):
        return "type"
    try:
        body: Any = rlp.decode(raw[len(prefix) :], lists=5)
    except ValueError:
        return "encoding"
    if not isinstance(body, list):
        return "encoding"
    sidecar = None
    if prefix == b"\3" and body and isinstance(body[0], list):
        body, *sidecar = body
    if not _record(*_UNSIGNED[int.from_bytes(prefix)], _U256, _U256, _U256)(body):
        return "field"
    *fields, v, r, s = body
    if sidecar is not None and not _fits_sidecar(sidecar, fields[-1]):
        return "sidecar"

    v = int.from_bytes(v)
    if prefix:
        chain, sign = fields[0], v
    elif v >= 35:
        chain, sign = rlp.from_number((v - 35) // 2), (v - 35) % 2
        fields += [chain, b"", b""]
    else:
        chain, sign = None, v - 27
    if sign not in (0, 1):
        return "v"
    signature = r.rjust(32, b"\0") + s.rjust(32, b"\0") + bytes([sign])
    return chain, keccak256(prefix + rlp.encode(fields)), signature
