"""Why an envelope of any kind is invalid. No reason quotes its item."""

from batchsig._verdicts.faults import Fault
from batchsig._verdicts.reasons import Reason, reason_for
from batchsig._verdicts.reasons import ReasonCode as Code
from batchsig._wording import Option, Wording


class Refusal(Exception):  # noqa: N818
    """Ends the reading of one item, and becomes its verdict."""

    def __init__(self, reason: Reason) -> None:
        self.reason = reason


MISMATCH = Reason(Code.MISMATCH, "the signature does not match the signer's key and the contents")
REPEATED_MEMBER = Reason(
    Code.REPEATED_MEMBER, "a JSON object repeats a name, so readers may differ on its value"
)
_SIGNATURE_ENCODING = Reason(
    Code.SIGNATURE_ENCODING, "the signature's form does not fit its algorithm"
)


def of_signature(code: Code) -> Reason:
    """The reason for a fault that an engine found."""
    own = {Code.MISMATCH: MISMATCH, Code.SIGNATURE_ENCODING: _SIGNATURE_ENCODING}
    return own.get(code) or reason_for(Fault[code.name])


def because(reason: Reason, cause: object) -> Reason:
    return Reason(reason.code, f"{reason}: {cause}")


def null(noun: str) -> Reason:
    return Reason(Code.ENVELOPE_NULL, f"the {noun} is missing")


def wrong_type(noun: str, item: object) -> Reason:
    return Reason(Code.ENVELOPE_TYPE, f"the {noun} has type {type(item).__name__}")


def too_large(noun: str, limit: int) -> Reason:
    return Reason(Code.TOO_LARGE, f"the {noun} is larger than {limit >> 20} MiB")


def too_deep(limit: int) -> Reason:
    return Reason(Code.TOO_DEEP, f"the JSON is nested more than {limit} deep")


# Tokens

TOKEN_ENCODING = Reason(
    Code.TOKEN_ENCODING,
    "the token is not three parts in canonical base64url, with no padding, "
    "white space or 'Bearer' before it",
)
HEADER_ENCODING = Reason(Code.TOKEN_HEADER, "the token's header is not a JSON object")
CRITICAL_HEADER = Reason(
    Code.CRITICAL_HEADER, "the token's header has 'crit' or 'b64', and no extension is supported"
)
ALGORITHM_NOT_ALLOWED = Reason(
    Code.ALGORITHM_NOT_ALLOWED, Wording("the token's 'alg' is not among ", Option("algorithms"))
)
KEYS_ENCODING = Reason(Code.KEY_ENCODING, "the JWK or JWK Set is no JSON object")
KEY_UNKNOWN = Reason(Code.KEY_UNKNOWN, "no key has the token's 'kid'")
KID_MISSING = Reason(Code.KEY_AMBIGUOUS, "the token has no 'kid', and there are several keys")
KID_REPEATED = Reason(Code.KEY_AMBIGUOUS, "several keys have the token's 'kid' and fit its 'alg'")
CLAIMS_ENCODING = Reason(Code.CLAIMS_ENCODING, "the token's claims are not a JSON object")
EXPIRED = Reason(Code.EXPIRED, "the token has expired")
NOT_YET_VALID = Reason(Code.NOT_YET_VALID, "the token's 'nbf' or 'iat' lies in the future")
WRONG_AUDIENCE = Reason(
    Code.WRONG_AUDIENCE, Wording("the token's 'aud' does not match ", Option("audience"))
)
UNEXPECTED_AUDIENCE = Reason(
    Code.WRONG_AUDIENCE, Wording("the token has an 'aud', so give yours in ", Option("audience"))
)
WRONG_ISSUER = Reason(Code.WRONG_ISSUER, "the token's 'iss' is not an accepted issuer")


def header_field(cause: Exception) -> Reason:
    return Reason(Code.TOKEN_HEADER, f"the token's header is malformed: {cause}")


def key_unsuitable(algorithm: str, cause: Exception) -> Reason:
    return Reason(Code.KEY_UNSUITABLE, f"the key cannot verify {algorithm}: {cause}")


def claim_missing(name: str) -> Reason:
    return Reason(Code.CLAIM_MISSING, f"the token lacks the claim {name!r}")


def claim_type(cause: Exception) -> Reason:
    return Reason(Code.CLAIM_TYPE, f"a claim has the wrong type: {cause}")
