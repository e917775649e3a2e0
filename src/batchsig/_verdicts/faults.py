"""What an engine reports."""

from enum import Enum, IntEnum, auto
from typing import TypeAlias


class Fault(IntEnum):
    """Why an item is invalid. cpp/support/fault.hpp mirrors these values.

    An item with several faults reports the lowest, except that MISMATCH comes last. An R that is no
    point of the group is a MISMATCH, since not every algorithm looks for that point.
    """

    NONE = 0
    MISMATCH = 1
    KEY_NULL = 2
    KEY_ENCODING = 3  # Wrong length or prefix.
    KEY_RANGE = 4  # A coordinate outside the field; on Ed25519, any non-canonical encoding.
    KEY_OFF_CURVE = 5
    KEY_SUBGROUP = 6
    KEY_SMALL_ORDER = 7
    SIGNATURE_NULL = 8
    SIGNATURE_ENCODING = 9  # Wrong length or prefix, or not strict DER with lengths below 256.
    SIGNATURE_RANGE = 10  # r, s or a coordinate of R; a negative DER integer too.
    HIGH_S = 11
    RECOVERY_ID = 12  # v has no meaning, or r + j n is outside the field.
    # Ed25519's R, where the policy cares. The first name of each is that of its public code.
    NONCE_ENCODING = COMMITMENT_ENCODING = 13
    NONCE_SMALL_ORDER = COMMITMENT_SMALL_ORDER = 14
    MESSAGE_NULL = 15
    DIGEST_LENGTH = 16
    UNJUDGED = 17  # Every item starts so. It stays so only through a bug.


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
