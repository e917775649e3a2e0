"""What a token's claims must be: RFC 7519, section 4.1, and the values that the caller asks for."""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

import msgspec
from msgspec import UNSET, UnsetType

from batchsig._envelopes.parsers import outline_json
from batchsig._envelopes.reading import MAX_DEPTH, read_object, read_objects
from batchsig._verdicts import tokens as why
from batchsig._verdicts.envelopes import Refusal, because, too_deep
from batchsig._verdicts.reasons import Reason

Claims: TypeAlias = dict[str, Any]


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

    def read(self, payload: bytes, now: float) -> Claims:
        """The claims, if they are acceptable at this time."""
        claims = read_object(payload, why.CLAIMS_ENCODING)
        try:
            registered = msgspec.convert(claims, _Registered)
        except msgspec.ValidationError as error:
            raise Refusal(why.claim_type(error)) from None
        if reason := self.breach(claims, registered, now):
            raise Refusal(reason)
        return claims

    def breach(self, claims: Claims, registered: _Registered, now: float) -> Reason | None:
        """The times come last, so that an `expired` token has no other fault."""
        for name in self.required:
            if claims.get(name) is None:
                return why.claim_missing(name)
        if self.issuers is not None and registered.iss not in self.issuers:
            return why.ISSUER_MISSING if registered.iss is UNSET else why.WRONG_ISSUER

        aud, audiences = registered.aud, self.audiences
        if type(audiences) is frozenset:
            if audiences.isdisjoint(aud) if type(aud) is list else aud not in audiences:
                return why.AUDIENCE_MISSING if aud is UNSET else why.WRONG_AUDIENCE
        elif aud is not UNSET and audiences is not ANY:
            return why.UNEXPECTED_AUDIENCE
        for name, value in self.values:
            if not _same(value, claims.get(name, UNSET)):
                return why.wrong_claim(name, is_present=name in claims)

        latest = now + self.leeway
        if registered.nbf > latest or registered.iat > latest:
            return why.NBF_AHEAD if registered.nbf > latest else why.IAT_AHEAD
        # PyJWT drops the fraction of `exp`.
        if registered.exp is not UNSET and registered.exp // 1 <= now - self.leeway:
            return why.EXPIRED
        return None


def read_claims(
    rules: list[ClaimRules], payloads: list[bytes], now: float
) -> list[Claims | Reason]:
    """Each token's claims under its own rules, or else why they are refused."""
    if (parsed := read_objects(payloads)) is not None:
        with suppress(msgspec.ValidationError):
            typed = msgspec.convert(parsed, list[_Registered])
            return [
                own.breach(claims, registered, now) or claims
                for own, claims, registered in zip(rules, parsed, typed, strict=True)
            ]
    answers: list[Claims | Reason] = []
    for own, payload in zip(rules, payloads, strict=True):
        try:
            answers.append(own.read(payload, now))
        except Refusal as refusal:
            answers.append(refusal.reason)
    return answers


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
