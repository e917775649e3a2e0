"""Why an Ethereum transaction is invalid."""

import re

from batchsig._verdicts.reasons import Reason
from batchsig._verdicts.reasons import ReasonCode as Code
from batchsig._wording import Option, Wording

# Those that no one signs, since the chain itself makes them. The types are Arbitrum's, the deposits
# of OP and Scroll, Polygon's state sync, and zkSync's from layer 1.
_UNSIGNED_TYPES = (0x64, 0x65, 0x66, 0x68, 0x69, 0x6A, 0x7E, 0x7F, 0xFE, 0xFF)
UNSIGNED_TYPE = Reason(
    Code.TRANSACTION_TYPE, "the transaction is unsigned: its type is a deposit's or a system's"
)
UNSIGNED_LEGACY = Reason(Code.RECOVERY_ID, "the transaction is unsigned: v, r and s are zero")
UNSIGNED = (UNSIGNED_TYPE, UNSIGNED_LEGACY)
SENDER_UNSIGNED = Reason(
    Code.RECOVERY_ID, "the transaction names a sender, but v, r and s are zero"
)

# By the words that `read_transactions` gives.
FLAWS = {"unsigned": UNSIGNED_LEGACY} | {
    flaw: Reason(code, f"the transaction{words}")
    for code, flaws in {
        Code.TRANSACTION_ENCODING: {
            "cut short": "'s RLP is cut short",
            "not minimal": "'s RLP is not canonical: a header is longer than it need be",
            "too deep": "'s RLP is nested more than 5 deep",
            "trailing bytes": "'s RLP is followed by more bytes",
            "no list": "'s RLP is a string, not a list",
        },
        Code.TRANSACTION_FIELD: {
            "too few fields": " has too few fields for its type",
            "too many fields": " has too many fields for its type",
        },
        Code.BLOB_SIDECAR: {
            "sidecar shape": "'s sidecar is not lists of whole blobs, commitments and proofs",
            "too many blobs": " has more than 6 blobs",
            "sidecar count": "'s sidecar is for another number of blobs than it has hashes",
            "wrong commitment": " did not sign the hash of one of its commitments",
        },
        Code.RECOVERY_ID: {
            "legacy v": " is legacy, but its v is not 27, 28 or at least 35",
            "typed v": " has a type, but its v is not 0 or 1",
        },
    }.items()
    for flaw, words in flaws.items()
}
FIELD_FLAWS = {
    "too few fields": "has an entry with too few fields",
    "too many fields": "has an entry with too many fields",
    "string for list": "has a string where a list belongs",
    "list for string": "has a list where a string belongs",
    "wrong size": "has a value of the wrong size",
    "leading zero": "has a number with a leading zero",
    "empty list": "is empty",
}

EMPTY = Reason(Code.TRANSACTION_ENCODING, "the transaction is empty")
NOT_JSON = Reason(Code.TRANSACTION_ENCODING, "the transaction is not a JSON object")
ARRAY = Reason(Code.TRANSACTION_ENCODING, "the item is a JSON array; pass each of its transactions")
REPLY = Reason(Code.TRANSACTION_FIELD, "the item is a node's reply; pass what its 'result' holds")
BLOCK = Reason(Code.TRANSACTION_FIELD, "the item is a block; pass each of its 'transactions'")
NO_SIGNATURE = Reason(Code.TRANSACTION_FIELD, "the transaction has no signature: no 'r' and no 's'")

HIGH_S = Reason(
    Code.HIGH_S,
    Wording(
        "s is above half the group order, which EIP-2 forbids; earlier transactions need ",
        Option("low_s", False),
    ),
)
NO_SENDER = Reason(Code.MISMATCH, "no key can have made the transaction's signature")
WRONG_CHAIN = Reason(
    Code.WRONG_CHAIN, Wording("the transaction is not for the chain in ", Option("chain_id"))
)
CHAIN_NOT_SIGNED = Reason(Code.WRONG_CHAIN, "the transaction's 'chainId' is not the one in its 'v'")
WRONG_SENDER = Reason(Code.WRONG_SENDER, "the transaction's 'from' is not its signer")
WRONG_HASH = Reason(Code.WRONG_HASH, "the transaction's 'hash' is not that of its fields")


def unknown_type(kind: int, *, is_signed: bool) -> Reason:
    if kind in _UNSIGNED_TYPES and not is_signed:
        return UNSIGNED_TYPE
    shown = f"{kind:#x}" if kind < 0x100 else "above 0xff"
    cause = f"is {shown}, not one of 0 to 4" if kind else "0 is written out, as no legacy one's is"
    return Reason(Code.TRANSACTION_TYPE, f"the transaction's type {cause}")


def not_hex(digits: bytes) -> Reason:
    stray = re.search(rb"[^0-9a-fA-F]", digits)
    cause = f"digit {stray.start() + 1} is none" if stray else "the number of digits is odd"
    return Reason(Code.TRANSACTION_ENCODING, f"the transaction is text, but not hex: {cause}")


def field(name: str, cause: object) -> Reason:
    return Reason(Code.TRANSACTION_FIELD, f"the transaction's {name!r} {cause}")


def in_entry(reason: Reason) -> str:
    """What `field` said of a member of an entry, as the cause for the list that holds it."""
    return reason.message.replace("the transaction's", "has an entry whose", 1)


def out_of_range(name: str, value: int) -> Reason:
    cause = "not below the group order" if value else "zero"
    return Reason(Code.SIGNATURE_RANGE, f"the transaction's {name} is {cause}")
