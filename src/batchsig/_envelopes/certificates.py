"""The parts of an X.509 certificate that bear on its signature: RFC 5280, section 4.1.

`cryptography` parses each certificate. Its accessors encode the signed part and decode the names
anew, at more than the cost of a signature, so those are cut from the DER that it has accepted.
"""

from typing import NamedTuple

from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives.serialization import Encoding
from cryptography.utils import CryptographyDeprecationWarning

from batchsig._envelopes.reading import MIB, TEXT, as_bytes
from batchsig._inputs.der import span
from batchsig._keys.objects import read_key_object
from batchsig._verdicts import envelopes as why
from batchsig._verdicts.envelopes import Refusal
from batchsig._verdicts.keys import MalformedKeyError
from batchsig._verdicts.reasons import Reason

MAX_CERTIFICATE = MIB

# The AlgorithmIdentifiers that the core serves, and their hashes: RFC 5758 and RFC 8410.
_ECDSA = {
    bytes.fromhex(f"300a06082a8648ce3d04030{arc}"): name
    for arc, name in enumerate(("sha224", "sha256", "sha384", "sha512"), 1)
}
_ED25519 = {bytes.fromhex("300506032b6570"): ""}
_VERSION_TAG = 0xA0


def load(item: object, noun: str) -> tuple[x509.Certificate, bytes]:
    """A certificate and its DER."""
    if isinstance(item, TEXT) or not isinstance(item, x509.Certificate):
        data = as_bytes(item, noun, MAX_CERTIFICATE)
        try:
            if b"\x30\x80" < data < b"\x31":  # A SEQUENCE with a long length, and no text.
                return x509.load_der_x509_certificate(data), data
            if data.count(b"-----BEGIN") > 1:
                raise Refusal(why.certificate_bundle(noun))
            item = x509.load_pem_x509_certificate(data)
        # A warning is an exception only where the program has asked for that.
        except (ValueError, x509.InvalidVersion, CryptographyDeprecationWarning):
            raise Refusal(why.certificate_encoding(noun)) from None
    return item, as_bytes(item.public_bytes(Encoding.DER), noun, MAX_CERTIFICATE)


class Parts(NamedTuple):
    signed: bytes
    algorithm: bytes  # As the signed part names it.
    issuer: bytes
    validity_at: int  # The subject follows the validity.
    signature: bytes | None  # None unless the outer algorithm is the same, and no bit is unused.


def cut(der: bytes) -> Parts:
    start = span(der, 0)[0]
    at, end = span(der, start)
    if der[at] == _VERSION_TAG:
        at = span(der, at)[1]
    algorithm_at = span(der, at)[1]
    issuer_at = span(der, algorithm_at)[1]
    validity_at = span(der, issuer_at)[1]
    algorithm, signature = der[algorithm_at:issuer_at], None
    if der.startswith(algorithm, end):
        bits = span(der, end + len(algorithm))[0]
        signature = None if der[bits] else der[bits + 1 :]
    return Parts(der[start:end], algorithm, der[issuer_at:validity_at], validity_at, signature)


class Issuer:
    """An issuer's subject, and its key for the core if the core has its curve."""

    __slots__ = ("_certificate", "curve", "hashes", "key", "subject")

    def __init__(self, certificate: x509.Certificate, der: bytes) -> None:
        self._certificate = certificate
        at = span(der, cut(der).validity_at)[1]
        self.subject = der[at : span(der, at)[1]]
        try:
            curve, self.key = read_key_object(certificate.public_key())
        except MalformedKeyError:
            self.hashes = {}
        else:
            self.curve = curve.name
            self.hashes = _ED25519 if curve.model == "edwards" else _ECDSA

    def check(self, certificate: x509.Certificate, _signature: None) -> None:
        """Leave the whole verdict to `cryptography`."""
        try:
            certificate.verify_directly_issued_by(self._certificate)
        except InvalidSignature:
            raise Refusal(why.MISMATCH) from None
        except (ValueError, TypeError, UnsupportedAlgorithm, CryptographyDeprecationWarning):
            raise Refusal(why.CERTIFICATE_ALGORITHM) from None


def read_issuer(item: object) -> Issuer | Reason:
    """An issuer, or the reason for refusing each certificate that is paired with it."""
    try:
        return Issuer(*load(item, "issuer"))
    except Refusal as refusal:
        return why.of_issuer(refusal.reason)
    except (ValueError, UnsupportedAlgorithm, CryptographyDeprecationWarning):
        return why.ISSUER_KEY
