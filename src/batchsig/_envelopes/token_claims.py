"""What a token's claims must be: RFC 7519, section 4.1, and the values that the caller asks for."""

import math
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec import UNSET, UnsetType

from batchsig._envelopes.parsers import outline_json
from batchsig._envelopes.reading import MAX_DEPTH, read_object
from batchsig._verdicts import tokens as why
from batchsig._verdicts.envelopes import Refusal, because, too_deep


class AnyAudience:
    """Accepts any `aud`, or none. Another claim must then show that the token is meant for you."""

    __module__ = "batchsig.jwt"

    def __repr__(self) -> str:
        return "batchsig.jwt.ANY"

    def __reduce__(self) -> str:
        return "ANY"


ANY = AnyAudience()


class _Registered(msgspec.Struct, gc=False):
    exp: int | float | UnsetType = UNSET
    nbf: int | float = -math.inf
    iat: int | float = -math.inf
    aud: str | list[str] | UnsetType = UNSET
    iss: str | UnsetType = UNSET
    sub: str | UnsetType = UNSET
    jti: str | UnsetType = UNSET


@dataclass(frozen=True, slots=True)
class ClaimRules:
    audiences: frozenset[str] | AnyAudience | None
    issuers: frozenset[str] | None
    leeway: float
    required: tuple[str, ...]
    values: tuple[tuple[str, Any], ...]

    def read(self, payload: bytes, now: float) -> dict[str, Any]:
        """The claims, if they are acceptable at this time.

        The times come last, so that an `expired` token has no other fault.
        """
        claims = read_object(payload, why.CLAIMS_ENCODING)
        try:
            registered = msgspec.convert(claims, _Registered)
        except msgspec.ValidationError as error:
            raise Refusal(why.claim_type(error)) from None
        for name in self.required:
            if claims.get(name) is None:
                raise Refusal(why.claim_missing(name))
        if self.issuers is not None and registered.iss not in self.issuers:
            raise Refusal(why.ISSUER_MISSING if registered.iss is UNSET else why.WRONG_ISSUER)

        aud, audiences = registered.aud, self.audiences
        if isinstance(audiences, frozenset):
            if audiences.isdisjoint(aud) if type(aud) is list else aud not in audiences:
                raise Refusal(why.AUDIENCE_MISSING if aud is UNSET else why.WRONG_AUDIENCE)
        elif aud is not UNSET and audiences is not ANY:
            raise Refusal(why.UNEXPECTED_AUDIENCE)
        for name, value in self.values:
            if not _same(value, claims.get(name, UNSET)):
                raise Refusal(why.wrong_claim(name, is_present=name in claims))

        latest = now + self.leeway
        if registered.nbf > latest or registered.iat > latest:
            raise Refusal(why.NBF_AHEAD if registered.nbf > latest else why.IAT_AHEAD)
        # PyJWT drops the fraction of `exp`.
        if registered.exp is not UNSET and registered.exp // 1 <= now - self.leeway:
            raise Refusal(why.EXPIRED)
        return claims


def _same(wanted: Any, given: Any) -> bool:
    """Equality in JSON, where true is not 1."""
    if wanted != given:
        return False
    if isinstance(wanted, dict):
        return all(_same(value, given[name]) for name, value in wanted.items())
    if isinstance(wanted, list):
        return all(map(_same, wanted, given))
    return isinstance(wanted, bool) == isinstance(given, bool)


class _Issued(msgspec.Struct, gc=False):
    iss: str | UnsetType = UNSET


_decode_issuer = msgspec.json.Decoder(_Issued).decode


def claimed_issuer(payload: bytes) -> str:
    """The `iss` of claims that nobody has vouched for yet. No other member is built."""
    if outline_json(payload)[0] > MAX_DEPTH:
        raise Refusal(too_deep(MAX_DEPTH))
    try:
        issuer = _decode_issuer(payload).iss
    except msgspec.ValidationError:
        is_object = payload.lstrip().startswith(b"{")
        raise Refusal(why.WRONG_ISSUER if is_object else why.CLAIMS_ENCODING) from None
    except (msgspec.DecodeError, UnicodeDecodeError) as cause:
        raise Refusal(because(why.CLAIMS_ENCODING, cause)) from None
    if issuer is UNSET:
        raise Refusal(why.ISSUER_MISSING)
    return issuer
