"""What a container may hold besides a point of one of our curves."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, TypeAlias

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.types import PublicKeyTypes
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from batchsig._schemes.curves import Curve
from batchsig._verdicts.keys import KeyFlaw, MalformedKeyError

NamedPoint: TypeAlias = tuple[Curve, bytes]


@dataclass(frozen=True, slots=True)
class Foreign:
    """A key that only `cryptography` can use, or a certificate. It is parsed only on request."""

    kind: Literal["RSA", "Ed448", "certificate"]
    _parse: Callable[[], object]

    def load(self) -> Any:
        """The public key, as `cryptography` has it."""
        try:
            return self._parse()
        except MalformedKeyError:
            raise
        except (ValueError, UnsupportedAlgorithm, Warning) as cause:
            raise MalformedKeyError(KeyFlaw.UNREADABLE, self.kind, cause) from None


Contents: TypeAlias = NamedPoint | Foreign


def certificate(der: Callable[[], bytes]) -> Foreign:
    return Foreign("certificate", partial(_certified_key, der))


def _certified_key(der: Callable[[], bytes]) -> PublicKeyTypes:
    from cryptography import x509  # Few programs need it, and all would wait for it.

    try:
        return x509.load_der_x509_certificate(der()).public_key()
    except x509.InvalidVersion as cause:
        raise ValueError(cause) from None


def spki_of(key: PublicKeyTypes) -> bytes:
    return key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
