"""What an engine reports."""

from enum import Enum, IntEnum, auto
from typing import Self, TypeAlias

from batchsig._wording import Option, word


class Fault(IntEnum):
    """Why an item is invalid, and the words for it. cpp/support/fault.hpp mirrors these values.

    An item with several faults reports the lowest, except that MISMATCH comes last. An R that is no
    point of the group is a MISMATCH, since not every algorithm looks for that point.
    """

    message: str

    def __new__(cls, value: int, message: str = "") -> Self:
        fault = int.__new__(cls, value)
        fault._value_, fault.message = value, message
        return fault

    NONE = 0
    MISMATCH = 1, "the signature does not match this key and message"
    KEY_NULL = 2, "the key is missing"
    KEY_ENCODING = 3, "the key's first byte is no SEC1 prefix for its length"
    # On Ed25519, any non-canonical encoding.
    KEY_RANGE = 4, "the key is not canonically encoded: a coordinate is out of range"
    KEY_OFF_CURVE = 5, "the key is not a point of the curve"
    KEY_SUBGROUP = 6, "the key is outside the subgroup of prime order"
    KEY_SMALL_ORDER = 7, "the key has small order, so that anyone can sign for it"
    SIGNATURE_NULL = 8, "the signature is missing"
    # Wrong length or prefix, or not strict DER with lengths below 256.
    SIGNATURE_ENCODING = 9, "the signature is malformed"
    # r, s or a coordinate of R; a negative DER integer too.
    SIGNATURE_RANGE = 10, "a number in the signature is out of range"
    HIGH_S = 11, word("s is above half the group order, which {} forbids", Option("low_s", True))
    # v has no meaning, or r + j n is outside the field.
    RECOVERY_ID = 12, "the signature's recovery byte v names no possible R"
    # Ed25519's R, where the policy cares. The first name of each is that of its public code.
    NONCE_ENCODING = 13, "the signature's R is not canonically encoded, which this policy forbids"
    NONCE_SMALL_ORDER = 14, "the signature's R has small order, which this policy forbids"
    COMMITMENT_ENCODING, COMMITMENT_SMALL_ORDER = NONCE_ENCODING, NONCE_SMALL_ORDER
    MESSAGE_NULL = 15, "the message is missing"
    DIGEST_LENGTH = 16, "the digest has a length that is not permitted"
    # Every item starts so.
    UNJUDGED = 17, "the item was never judged, which is a bug in batchsig; please report it"


# One Fault per item; items decided by each algorithm; equations checked; fallbacks.
# An item that fails a format check is decided by no algorithm. A fallback counts as "individual".
Outcome: TypeAlias = tuple[bytes, dict[str, int], int, int]


class Subject(Enum):
    """What a key agreement found wrong."""

    PRIVATE_KEY = auto()
    PEER_KEY = auto()
    CERTIFICATE = auto()
    NEUTRAL_RESULT = auto()


class AgreementFailure(Exception):  # noqa: N818
    def __init__(self, subject: Subject, index: int, fault: Fault) -> None:
        super().__init__(subject, index, fault)
        self.subject, self.index, self.fault = subject, index, fault
