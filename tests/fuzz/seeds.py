"""Writes each fuzz target's first inputs, all of them made here, into a folder of its name."""

import gzip
import json
import sys
from pathlib import Path
from random import Random

from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from support.batch_file import batch_file, header
from support.envelopes import samples

from batchsig.testing import make_batch


def signed():
    for curve in ("P-224", "P-256", "P-521", "secp256k1", "W-25519", "K-163", "B-233"):
        yield from ((curve, form) for form in ("der", "raw", "recoverable", "point"))
    yield from [("secp256k1", "ethereum"), ("BIP340", None)] + [("Ed25519", None)] * 3


def batches():
    random = Random(0)
    for scheme, form in signed():
        options = {"signature_format": form, "hash": form and "sha256"}
        batch = make_batch(
            scheme, 4, signers=2, message_bytes=3, compressed=random.random() < 0.5, **options
        )
        for policy in (
            "sign-blind",
            random.choice(["cofactored", "zip215", "openssl", "libsodium"]),
        ):
            yield batch_file(
                scheme, zip(*batch, strict=True), form, policy=policy
            ) + random.randbytes(4)
    # The first of the four last bytes names the algorithm, and two-pass is number 12.
    for scheme, form in (
        ("P-256", "der"),
        ("secp256k1", "raw"),
        ("B-233", "der"),
        ("Ed25519", None),
    ):
        batch = make_batch(
            scheme, 7, signers=5, message_bytes=3, signature_format=form, hash=form and "sha256"
        )
        file = batch_file(scheme, zip(*batch, strict=True), form, policy="openssl")
        yield from (file + bytes([12, 0, choice, choice]) for choice in range(3))


def encodings():
    for scheme, form in signed():
        batch = make_batch(scheme, 1, signature_format=form, hash=form and "sha256")
        yield from (
            header(scheme, form) + value for value in (batch.public_keys[0], batch.signatures[0])
        )


def keys():
    for private in (
        ec.derive_private_key(1, ec.SECP256R1()),
        ed25519.Ed25519PrivateKey.from_private_bytes(bytes(32)),
    ):
        write = private.public_key().public_bytes
        yield from (
            write(encoding, PublicFormat.SubjectPublicKeyInfo)
            for encoding in (Encoding.DER, Encoding.PEM)
        )
        yield write(Encoding.OpenSSH, PublicFormat.OpenSSH)
    yield json.dumps({"kty": "EC", "crv": "P-256", "x": "A" * 43, "y": "A" * 43}).encode()


def rows():
    texts = ['{"public_key": "0x04", "message": "", "signature": "30"}\n' * 2]
    texts += [f'title\r\npublic_key{d}Message{d}signature\n04{d}"a""\nb"{d}30\n\n' for d in ",;\t"]
    texts += ['[{"public_key": "04", "message": "", "signature": "30"}]', "a.b.c\n"]
    texts += ['{"result": {"transactions": [{"hash": "0x1", "r": "0x1", "s": "0x1"}, "0xf8"]}}\n']
    texts += ['["EVENT", "a", {"sig": ""}]\n{"message": {"event": {}}}\n', '{\n "sig": [1]\n}']
    texts += ['hash,r,s,sig,tags\n0x1,1.0,2,,"[[""e""]]"\n', 'token\n""\na.b.c\n']
    texts += ["-----BEGIN CERTIFICATE-----\nMAA=\n-----END CERTIFICATE-----\n"]
    yield from (text.encode(charset) for text in texts for charset in ("utf-8", "utf-16"))
    yield gzip.compress(texts[0].encode())


def envelopes():
    return samples()


for target in (batches, encodings, envelopes, keys, rows):
    (folder := Path(sys.argv[1], target.__name__)).mkdir(parents=True, exist_ok=True)
    for i, seed in enumerate(target()):
        (folder / f"seed-{i}").write_bytes(seed)
