"""Unwraps a SubjectPublicKeyInfo: RFC 5480 for ECDSA, and RFC 8410 for Ed25519.

`cryptography` cannot do this for us: it lacks the binary curves, and the explicit parameters that
it takes depend on its version, and exclude those of secp256k1.
"""

import re
from functools import partial

from cryptography.hazmat.primitives.serialization import load_der_public_key

from batchsig._inputs.der import BIT_STRING, INTEGER, OCTET_STRING, OID, SEQUENCE, take
from batchsig._keys.foreign import Contents, Foreign, certificate
from batchsig._schemes.curves import CURVES, Curve
from batchsig._verdicts.keys import KeyFlaw, MalformedKeyError


def _der_oid(dotted: str) -> bytes:
    first, second, *arcs = map(int, dotted.split("."))
    body = bytearray()
    for arc in (40 * first + second, *arcs):
        body += bytes(0x80 | arc >> shift & 0x7F for shift in (21, 14, 7) if arc >> shift)
        body.append(arc & 0x7F)
    return OID + bytes([len(body)]) + body


_EC_PUBLIC_KEY = _der_oid("1.2.840.10045.2.1")
_PRIME_FIELD = _der_oid("1.2.840.10045.1.1")
_RSA = (_der_oid("1.2.840.113549.1.1.1"), _der_oid("1.2.840.113549.1.1.10"))  # Any use, or PSS.
_ED448 = _der_oid("1.3.101.113")
# By the contents of the AlgorithmIdentifier.
_NAMED_CURVES = {
    (b"" if curve.model == "edwards" else _EC_PUBLIC_KEY) + _der_oid(curve.oid): curve
    for curve in CURVES.values()
    if curve.oid
}
_PRIME_CURVES: dict[tuple[int, ...], Curve] = {
    (curve.modulus, curve.a % curve.modulus, curve.b, curve.n): curve
    for curve in CURVES.values()
    if curve.model == "weierstrass"
}


def _take(data: bytes, tag: bytes) -> tuple[bytes, bytes]:
    if (parts := take(data, tag)) is None:
        raise MalformedKeyError(KeyFlaw.DER)
    return parts


def _fields(data: bytes, *tags: bytes) -> list[bytes]:
    """The contents of an element for each tag, and then whatever follows them."""
    fields = []
    for tag in tags:
        contents, data = _take(data, tag)
        fields.append(contents)
    return [*fields, data]


def is_der(data: bytes) -> bool:
    """Whether the bytes begin as nested DER does. Text may begin with 0x30 too, which is "0"."""
    return re.match(rb"\x30(?:[\x80-\xff]|.[\x02\x30][\0-\x1f])", data, re.DOTALL) is not None


def read_spki(der: bytes) -> Contents:
    info, after_info = _take(der, SEQUENCE)
    if info.startswith((b"\x02\x01\x00", b"\x02\x01\x01")):  # A version: PKCS #8, SEC 1, PKCS #1.
        raise MalformedKeyError(KeyFlaw.PRIVATE)
    if info.startswith(INTEGER):  # The modulus of PKCS #1.
        return Foreign("RSA", partial(load_der_public_key, der))
    algorithm, rest = _take(info, SEQUENCE)
    if rest.startswith(SEQUENCE):  # The signer's algorithm, after what was signed.
        return certificate(lambda: der)
    if rest.startswith(OCTET_STRING):  # Encrypted PKCS #8.
        raise MalformedKeyError(KeyFlaw.PRIVATE)
    bits, after_bits = _take(rest, BIT_STRING)
    if after_info or after_bits or not bits.startswith(b"\0"):
        raise MalformedKeyError(KeyFlaw.STRAY, "SubjectPublicKeyInfo")
    if algorithm in _NAMED_CURVES:
        return _NAMED_CURVES[algorithm], bits[1:]
    if algorithm.startswith(_EC_PUBLIC_KEY + SEQUENCE):
        return _explicit_curve(algorithm.removeprefix(_EC_PUBLIC_KEY)), bits[1:]
    if algorithm.startswith((*_RSA, _ED448)):
        return Foreign("Ed448" if algorithm == _ED448 else "RSA", partial(load_der_public_key, der))
    raise MalformedKeyError(KeyFlaw.UNSUPPORTED, "SubjectPublicKeyInfo")


def _explicit_curve(der: bytes) -> Curve:
    """The curve whose parameters these all are (SEC 1, C.2), down to the generator."""
    parameters, after_parameters = _take(der, SEQUENCE)
    version, field, equation, G, n, cofactor = _fields(
        parameters, INTEGER, SEQUENCE, SEQUENCE, OCTET_STRING, INTEGER
    )
    if version == b"\x01" and field.startswith(_PRIME_FIELD):
        p, after_p = _take(field.removeprefix(_PRIME_FIELD), INTEGER)
        a, b, seed = _fields(equation, OCTET_STRING, OCTET_STRING)
        after_seed = seed and _take(seed, BIT_STRING)[1]
        curve = _PRIME_CURVES.get(tuple(map(int.from_bytes, (p, a, b, n))))
        if curve and not (after_parameters or after_p or after_seed):
            x, y = curve.gx.to_bytes(curve.field_bytes), curve.gy.to_bytes(curve.field_bytes)
            generators = (b"\x04" + x + y, bytes([2 + curve.gy % 2]) + x)
            if G in generators and cofactor in (b"", INTEGER + bytes([1, curve.h])):
                return curve
    raise MalformedKeyError(KeyFlaw.PARAMETERS)
