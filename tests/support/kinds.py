"""Of each kind, good items and a forged one, with the flags that verify them."""

import json
from typing import NamedTuple

from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding
from eth_utils import keccak

from support.envelopes import SENDER, certificate, event, jwk, token, transaction, unpack
from support.files import FIELDS, ITEMS

CLAIMS = {"aud": "api", "exp": 2**33}
_DYNAMIC_FEE = "chainId nonce maxPriorityFeePerGas maxFeePerGas gas to value input"


def pem(der):
    return x509.load_der_x509_certificate(der).public_bytes(Encoding.PEM).decode()


def rpc(kind=2, **changes):
    """A transaction of type 0 or 2, as a node gives it."""
    raw = transaction(kind, **changes)
    names = f"{_DYNAMIC_FEE} accessList" if kind else "nonce gasPrice gas to value input"
    members = {"type": hex(kind), "hash": f"0x{keccak(raw).hex()}", "from": f"0x{SENDER.hex()}"}
    for name, value in zip(f"{names} v r s".split(), unpack(raw)[1], strict=True):
        if name == "accessList":
            members[name] = [
                {"address": f"0x{address.hex()}", "storageKeys": [f"0x{k.hex()}" for k in keys]}
                for address, keys in value
            ]
        elif name in ("to", "input"):
            members[name] = f"0x{value.hex()}" if value or name == "input" else None
        else:
            members[name] = hex(int.from_bytes(value))
    return members


def write_keys(folder):
    (folder / "jwks").write_text(json.dumps({"keys": [jwk()]}))
    (folder / "ca").write_text(pem(certificate()))


class Sample(NamedTuple):
    flags: str  # For a directory with `write_keys`.
    fields: tuple
    good: list  # Rows of text.
    forged: tuple
    raw: bytes  # The forged item as bytes.


def _envelopes(flags, field, items, as_text=bytes.decode):
    *good, forged = [(as_text(item),) for item in items]
    return Sample(flags, (field,), good, forged, items[-1])


_ROWS = [tuple(cell.hex() for cell in item) for item in ITEMS]
_LEAVES = [certificate(subject="leaf", number=signer) for signer in (0, 0, 1)]
_ETHEREUM, _X509 = "--kind ethereum --chain-id 1", "--kind x509 --issuer ca"
SAMPLES = {
    "signature": Sample("--scheme P-256", FIELDS, _ROWS[:2], _ROWS[2], b"".join(ITEMS[2])),
    "token": _envelopes(
        "--kind jwt --key jwks --algorithms ES256 --audience api",
        "token",
        [token(CLAIMS, number=signer).encode() for signer in (0, 0, 1)],
    ),
    "raw transaction": _envelopes(
        _ETHEREUM, "transaction", [transaction(chainId=chain) for chain in (1, 1, 5)], bytes.hex
    ),
    "transaction": _envelopes(
        _ETHEREUM,
        "transaction",
        [json.dumps(each).encode() for each in (rpc(), rpc(0), rpc() | {"value": "0x1"})],
    ),
    "event": _envelopes(
        "--kind nostr",
        "event",
        [json.dumps(each).encode() for each in (event(), event(kind=7), event() | {"kind": 2})],
    ),
    "certificate": _envelopes(_X509, "certificate", _LEAVES, bytes.hex),
    "PEM": _envelopes(_X509, "certificate", _LEAVES, pem),
}
