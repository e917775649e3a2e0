"""A column of transactions, each as bytes, hex or a JSON-RPC object, down to its signature."""

import re
from binascii import unhexlify
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from batchsig._envelopes import parsers
from batchsig._envelopes.reading import MIB, TEXT, as_bytes, check_weight, read_each, read_object
from batchsig._envelopes.transaction_objects import TYPES, Stated, encode_object
from batchsig._schemes.curves import CURVES
from batchsig._verdicts import transactions as why
from batchsig._verdicts.envelopes import Refusal
from batchsig._verdicts.ledger import Ledger
from batchsig._verdicts.reasons import Reason

MAX_TRANSACTION = 16 * MIB

# The signing hash, the signature, and the stated sender.
Transaction: TypeAlias = tuple[bytes, bytes, bytes | None]

# No raw transaction begins like these.
_OBJECT = re.compile(rb"\s*\{")
_HEX_PREFIXES = (b"0x", b"0X")
_NOTHING_STATED: Stated = (None, None, None)


def read_transactions(
    ledger: Ledger, items: Sequence[object], chain: bytes | None
) -> dict[int, Transaction]:
    """By index, those that lack only a check of their signatures. The others are rejected."""
    given = read_each(ledger, _to_raw, items)
    indices = list(given)
    read, flawed = parsers.read_transactions([raw for raw, _ in given.values()])
    for at, flaw in flawed.items():
        ledger.reject(indices[at], _word(*flaw, *given[indices[at]]))

    hashed = {i: raw for i, (raw, stated) in given.items() if stated[1] is not None}
    hashes = dict(zip(hashed, parsers.keccak256_each(hashed.values()), strict=True))
    transactions = {}
    for at, (signed_chain, digest, signature) in read.items():
        stated_chain, stated_hash, sender = given[i := indices[at]][1]
        # One from before EIP-155 fits every chain, and some nodes give it theirs.
        if signed_chain is not None and stated_chain not in (None, signed_chain):
            ledger.reject(i, why.CHAIN_NOT_SIGNED)
        elif stated_hash != hashes.get(i):
            ledger.reject(i, why.WRONG_HASH)
        elif chain is not None and signed_chain not in (None, chain):
            ledger.reject(i, why.WRONG_CHAIN)
        else:
            transactions[i] = digest, signature, sender
    return transactions


def _to_raw(item: object) -> tuple[bytes, Stated]:
    if type(item) is dict or (not isinstance(item, TEXT) and isinstance(item, Mapping)):
        check_weight(item, "transaction", 2 * MAX_TRANSACTION)  # Its bytes may be hex.
        raw, stated = encode_object(item)
        return as_bytes(raw, "transaction", MAX_TRANSACTION), stated
    data = as_bytes(item, "transaction", MAX_TRANSACTION)
    if _OBJECT.match(data):
        return encode_object(read_object(data, why.NOT_JSON))
    if (prefixed := data.startswith(_HEX_PREFIXES)) or isinstance(item, str):
        digits = data[2:] if prefixed else data
        try:
            data = unhexlify(digits)
        except ValueError:
            is_array = data.lstrip().startswith(b"[")
            raise Refusal(why.ARRAY if is_array else why.not_hex(digits)) from None
    return data, _NOTHING_STATED


def _word(flaw: str, field: int | None, raw: bytes, stated: Stated) -> Reason:
    if field is not None:
        return why.field(TYPES.get(raw[:1], TYPES[b""]).names[field], why.FIELD_FLAWS[flaw])
    if flaw == "unknown type":
        return why.unknown_type(raw[0], is_signed=False)
    if flaw == "unsigned" and any(stated[2] or b""):  # Polygon's are from the zero address.
        return why.SENDER_UNSIGNED
    return why.FLAWS[flaw] if raw else why.EMPTY


def why_no_sender(signature: bytes, *, low_s: bool) -> Reason:
    r, s = int.from_bytes(signature[:32]), int.from_bytes(signature[32:64])
    n = CURVES["secp256k1"].n
    for name, value in (("r", r), ("s", s)):
        if not 0 < value < n:
            return why.out_of_range(name, value)
    return why.HIGH_S if low_s and s > n // 2 else why.NO_SENDER
