"""One record for each kind of item: all that the readers of files and frames know of it."""

import pkgutil
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from batchsig._keys.containers import is_key_text


class Role(NamedTuple):
    """One of the values that make an item."""

    name: str
    argument: str  # Its column among the arguments of `verify`.
    column: str  # What a table calls it,
    option: str  # unless this option says otherwise.
    binary: bool = True  # Whether text may be an encoding of its bytes.
    verbatim: Callable[[str], bool] | None = None  # Tells the text that never is, such as PEM.
    structured: bool = False  # Whether it may be a JSON object.
    shared: bool = False  # Whether the option of its name gives one for all rows.
    own_encoding: bool = False  # Whether an option sets the encoding of this alone.
    bytes_only: bool = False  # Whether its verifier takes no text.


class Kind(NamedTuple):
    name: str  # As `--kind` has it.
    verifier: str  # The class, which is imported only when it is needed.
    roles: tuple[Role, ...]
    options: tuple[str, ...] = ()  # The other arguments of `verify`.
    wrapper: re.Pattern[str] | None = None  # The start of a JSON array that is one row.
    pem: bool = False  # Whether it is saved as PEM or DER.

    @property
    def item(self) -> tuple[str, ...]:
        return tuple(role.name for role in self.roles)

    def verifier_class(self) -> Any:
        return pkgutil.resolve_name(self.verifier)


def _is_pem(text: str) -> bool:
    return "-----BEGIN " in text or "-----END " in text


def _is_object(text: str) -> bool:
    return text.lstrip().startswith("{")


def _envelope(name: str, **facts: Any) -> Role:
    return Role(name, f"{name}s", name, "field", **facts)


_KEY = Role("key", "public_keys", "public_key", "key_field", verbatim=is_key_text)
_SIGNED = (
    _KEY._replace(structured=True, shared=True, own_encoding=True),
    Role("message", "messages", "message", "message_field", own_encoding=True, bytes_only=True),
    Role(
        "signature",
        "signatures",
        "signature",
        "signature_field",
        own_encoding=True,
        bytes_only=True,
    ),
)
_SCHEME = Role("scheme", "labels", "scheme", "scheme_field", binary=False)
_ISSUER = Role("issuer", "issuers", "issuer", "issuer_field", verbatim=_is_pem, shared=True)

SIGNATURE = Kind("signature", "batchsig:BatchVerifier", _SIGNED)
MIXED = Kind("signature", "batchsig:MixedVerifier", (*_SIGNED, _SCHEME))
JWT = Kind("jwt", "batchsig.jwt:TokenVerifier", (_envelope("token", binary=False),), ("now",))
ETHEREUM = Kind(
    "ethereum",
    "batchsig.ethereum:TransactionVerifier",
    (_envelope("transaction", verbatim=_is_object, structured=True),),
)
NOSTR = Kind(
    "nostr",
    "batchsig.nostr:EventVerifier",
    (_envelope("event", structured=True),),
    wrapper=re.compile(r'\[ *"EVENT"'),
)
X509 = Kind(
    "x509",
    "batchsig.x509:CertificateVerifier",
    (_envelope("certificate", verbatim=_is_pem), _ISSUER),
    pem=True,
)
KINDS = (SIGNATURE, MIXED, JWT, ETHEREUM, NOSTR, X509)
