"""Why an item is invalid: a code for programs, and a sentence for people."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import lru_cache

from batchsig._verdicts.faults import Fault
from batchsig._wording import Wording, word


class ReasonCode(StrEnum):
    """The kind of fault, which is the same on every algorithm and back end."""

    MISMATCH = auto()
    KEY_NULL = auto()
    KEY_ENCODING = auto()
    KEY_RANGE = auto()
    KEY_OFF_CURVE = auto()
    KEY_SUBGROUP = auto()
    KEY_SMALL_ORDER = auto()
    SIGNATURE_NULL = auto()
    SIGNATURE_ENCODING = auto()
    SIGNATURE_RANGE = auto()
    HIGH_S = auto()
    RECOVERY_ID = auto()
    NONCE_ENCODING = auto()
    NONCE_SMALL_ORDER = auto()
    MESSAGE_NULL = auto()
    DIGEST_LENGTH = auto()
    UNJUDGED = auto()
    UNDECODABLE = auto()
    SCHEME_NOT_ALLOWED = auto()
    # Any envelope
    ENVELOPE_NULL = auto()
    ENVELOPE_TYPE = auto()
    TOO_LARGE = auto()
    TOO_DEEP = auto()
    REPEATED_MEMBER = auto()
    # Tokens
    TOKEN_ENCODING = auto()
    TOKEN_HEADER = auto()
    CRITICAL_HEADER = auto()
    ALGORITHM_NOT_ALLOWED = auto()
    WRONG_TYPE = auto()
    KEYS_UNAVAILABLE = auto()
    KEY_UNKNOWN = auto()
    KEY_AMBIGUOUS = auto()
    KEY_UNSUITABLE = auto()
    CLAIMS_ENCODING = auto()
    CLAIM_MISSING = auto()
    CLAIM_TYPE = auto()
    EXPIRED = auto()
    NOT_YET_VALID = auto()
    WRONG_AUDIENCE = auto()
    WRONG_ISSUER = auto()
    WRONG_CLAIM = auto()
    # Transactions
    TRANSACTION_ENCODING = auto()
    TRANSACTION_TYPE = auto()
    TRANSACTION_FIELD = auto()
    BLOB_SIDECAR = auto()
    WRONG_CHAIN = auto()
    WRONG_SENDER = auto()
    WRONG_HASH = auto()
    # Events
    EVENT_ENCODING = auto()
    EVENT_FIELD = auto()
    WRONG_ID = auto()
    # Certificates
    CERTIFICATE_ENCODING = auto()
    CERTIFICATE_ALGORITHM = auto()
    ISSUER_NULL = auto()
    ISSUER_ENCODING = auto()
    ISSUER_UNKNOWN = auto()


class _Worded:
    __slots__ = ("_wording",)  # No field: it is not compared, shown or pickled.


@dataclass(frozen=True, slots=True)
class Reason(_Worded):
    """Why an item is invalid. Branch on `code`; the wording of `message` may change."""

    code: ReasonCode
    message: str

    def __post_init__(self) -> None:
        if isinstance(self.message, Wording):  # Some serializers take no subclass of str.
            object.__setattr__(self, "_wording", self.message)
            object.__setattr__(self, "message", str(self.message))

    def __str__(self) -> str:
        return self.message


def wording_of(reason: Reason) -> str:
    """The reason's message, in the form that `spell` can find options in."""
    return getattr(reason, "_wording", reason.message)


@lru_cache(maxsize=1024)  # A million items with one fault share one object.
def reason_for(fault: Fault, message: str | None = None) -> Reason:
    return Reason(ReasonCode[fault.name], message or fault.message)


def undecodable(field: str, cause: str) -> Reason:
    """`cause` is a decoder's, such as "not hex: it contains 'z'"."""
    return Reason(ReasonCode.UNDECODABLE, word("the {} is {}", field, cause))


def scheme_not_allowed(labels: Iterable[object]) -> Reason:
    allowed = ", ".join(map(str, labels))
    return Reason(ReasonCode.SCHEME_NOT_ALLOWED, f"the scheme is none of those allowed: {allowed}")
