"""libFuzzer targets for the Python parsers: `python parsers.py keys|rows [libFuzzer's options]`."""

import json
import sys
from contextlib import suppress

import atheris

with atheris.instrument_imports(include=["batchsig"]):
    from batchsig import BatchVerifier
    from batchsig._rows import text
    from batchsig._rows.judge import Judge
    from batchsig._rows.table import Field, InputError

VERIFIERS = [BatchVerifier(scheme) for scheme in ("P-256", "Ed25519", "BIP340")]
ENCODINGS = [("hex", "text", "base64"), ("base58", "hex", "base64url")]


def keys(data):
    """Whatever a key holds, it gets a verdict and a reason."""
    forms = [data, data.decode(errors="surrogateescape")]
    with suppress(ValueError, RecursionError):
        forms += [jwk for jwk in [json.loads(data)] if isinstance(jwk, dict)]
    for verifier in VERIFIERS:
        result = verifier.verify(forms, [b""] * len(forms), [b""] * len(forms))
        assert all(result.reason(i) for i in range(len(forms)))


def rows(data):
    """A file is refused as a whole, or each of its rows gets a verdict."""
    names = zip(
        ("key", "message", "signature"), ("public_key", "message", "signature"), strict=True
    )
    fields = [
        Field(*name, encoding)
        for name, encoding in zip(names, ENCODINGS[len(data) % 2], strict=True)
    ]
    with suppress(InputError):
        for chunk in text.read([data[:64], data[64:]], fields, None, lambda _note: None):
            findings = Judge(VERIFIERS[0], fields)(chunk)
            assert findings.rows == len(chunk.lines) == len(findings.invalid)


atheris.Setup([sys.argv[0], *sys.argv[2:]], {"keys": keys, "rows": rows}[sys.argv[1]])
atheris.Fuzz()
