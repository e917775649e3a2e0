"""A column of transactions, each as bytes, hex or a JSON-RPC object, down to its signature."""

import re
from binascii import unhexlify
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from batchsig._envelopes import parsers
from batchsig._envelopes.reading import (
    MIB,
    TEXT,
    as_bytes,
    as_texts,
    check_weight,
    read_each,
    read_object,
)
from batchsig._envelopes.transaction_objects import TYPES, Given, encode_object
from batchsig._schemes.curves import CURVES
from batchsig._verdicts import transactions as why
from batchsig._verdicts.envelopes import Refusal
from batchsig._verdicts.ledger import Ledger
from batchsig._verdicts.reasons import Reason

MAX_TRANSACTION = 16 * MIB


class Signed(NamedTuple):
    """Columns of the transactions that lack only a check of their signatures."""

    indices: list[int]
    digests: list[bytes]
    signatures: list[bytes]
    stated_senders: list[bytes | None]


# No raw transaction begins like these.
_OBJECT = re.compile(rb"\s*\{")
_HEX_PREFIXES = (b"0x", b"0X")


def read_transactions(
    ledger: Ledger, items: Sequence[object], chain: bytes | None, backend: str
) -> Signed:
    """Any that is not returned is rejected."""
    given = parsers.encode_objects(as_texts(items, MAX_TRANSACTION))
    given |= read_each(ledger, _read, [each for each in enumerate(items) if each[0] not in given])
    indices, entries = list(given), list(given.values())
    read, flawed = parsers.read_transactions([entry[0] for entry in entries], backend)
    for at, flaw in flawed.items():
        ledger.reject(indices[at], _word(*flaw, entries[at]))

    hashed = {at: entry[0] for at, entry in enumerate(entries) if entry[2] is not None}
    hashes = dict(zip(hashed, parsers.keccak256_each(hashed.values(), backend), strict=True))
    signed = Signed([], [], [], [])
    kept, digests, signatures, senders = signed
    for at, (signed_chain, digest, signature) in read.items():
        i, (_, stated_chain, stated_hash, sender) = indices[at], entries[at]
        # One from before EIP-155 fits every chain, and some nodes give it theirs.
        if signed_chain is not None and stated_chain not in (None, signed_chain):
            ledger.reject(i, why.CHAIN_NOT_SIGNED)
        elif stated_hash != hashes.get(at):
            ledger.reject(i, why.WRONG_HASH)
        elif chain is not None and signed_chain not in (None, chain):
            ledger.reject(i, why.WRONG_CHAIN)
        else:
            kept.append(i)
            digests.append(digest)
            signatures.append(signature)
            senders.append(sender)
    return signed


def _read(item: object) -> Given:
    if type(item) is dict or (not isinstance(item, TEXT) and isinstance(item, Mapping)):
        check_weight(item, "transaction", 2 * MAX_TRANSACTION)  # Its bytes may be hex.
        given = encode_object(item)
        as_bytes(given[0], "transaction", MAX_TRANSACTION)
        return given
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
    return data, None, None, None


def _word(flaw: str, field: int | None, given: Given) -> Reason:
    raw, _, _, sender = given
    if field is not None:
        return why.field(TYPES.get(raw[:1], TYPES[b""]).names[field], why.FIELD_FLAWS[flaw])
    if flaw == "unknown type":
        return why.unknown_type(raw[0], is_signed=False)
    if flaw == "unsigned" and any(sender or b""):  # Polygon's are from the zero address.
        return why.SENDER_UNSIGNED
    return why.FLAWS[flaw] if raw else why.EMPTY


def why_no_sender(signature: bytes, *, low_s: bool) -> Reason:
    r, s = int.from_bytes(signature[:32]), int.from_bytes(signature[32:64])
    n = CURVES["secp256k1"].n
    for name, value in (("r", r), ("s", s)):
        if not 0 < value < n:
            return why.out_of_range(name, value)
    return why.HIGH_S if low_s and s > n // 2 else why.NO_SENDER
