"""Every form of a key gives the same verdict."""

import base64
import pickle

import ecdsa
import nacl.signing
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, x25519
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from hypothesis import given
from hypothesis import strategies as st
from support.matrix import BINARY, PRIME
from support.peers import cryptography_curve, ecdsa_curve

from batchsig import BatchVerifier, PublicKey
from batchsig.testing import make_batch
from batchsig.testing.strategies import mutations

SPKI = PublicFormat.SubjectPublicKeyInfo


def url(data):
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


def armoured(der):
    return (
        f"-----BEGIN PUBLIC KEY-----\n{base64.encodebytes(der).decode()}-----END PUBLIC KEY-----\n"
    )


def assert_all_verify(scheme, forms, message, signature):
    verifier = BatchVerifier(scheme)
    forms = [*forms, *(PublicKey(scheme, form) for form in forms)]
    assert list(verifier.verify(forms, [message] * len(forms), [signature] * len(forms))) == [
        True
    ] * len(forms)
    for form in forms:
        assert list(verifier.verify(form, [message, b"?"], [signature] * 2)) == [True, False]


@pytest.mark.parametrize("curve", PRIME)
def test_ecdsa_forms(curve):
    (key,), (message,), (signature,), _ = make_batch(curve, 1)
    loaded = ec.EllipticCurvePublicKey.from_encoded_point(cryptography_curve(curve), key)
    other = ecdsa.VerifyingKey.from_string(key, ecdsa_curve(curve))
    pem, width = loaded.public_bytes(Encoding.PEM, SPKI), len(key) // 2
    forms = [key, key[1:], bytearray(key), loaded, other, other.to_string("compressed")]
    forms += [loaded.public_bytes(Encoding.DER, SPKI), other.to_der("compressed")]
    forms += [pem, pem.decode(), pem.replace(b"\n", b"\r\n")]
    forms += [{"kty": "EC", "crv": curve, "x": url(key[1:-width]), "y": url(key[-width:])}]
    if curve in ("P-256", "P-384", "P-521"):
        forms.append(loaded.public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH))
    assert_all_verify(curve, forms, message, signature)


# The last arc of each curve's identifier under 1.3.132.0, from SEC 2.
SEC_ARCS = {"K-163": 1, "K-233": 26, "K-283": 16, "K-409": 36, "K-571": 38}
SEC_ARCS |= {"B-163": 15, "B-233": 27, "B-283": 17, "B-409": 37, "B-571": 39}


@pytest.mark.sanitized
@pytest.mark.parametrize("curve", BINARY)
@pytest.mark.parametrize("seed", range(3))
def test_binary_forms(curve, seed):
    (key,), (message,), (signature,), _ = make_batch(curve, 1, seed=seed)
    compressed = make_batch(curve, 1, seed=seed, compressed=True).public_keys[0]
    der = ecdsa.der
    names = der.encode_sequence(
        der.encode_oid(1, 2, 840, 10045, 2, 1), der.encode_oid(1, 3, 132, 0, SEC_ARCS[curve])
    )
    wrapped = [
        der.encode_sequence(names, der.encode_bitstring(point, 0)) for point in (key, compressed)
    ]
    assert_all_verify(
        curve, [key, key[1:], compressed, *wrapped, *map(armoured, wrapped)], message, signature
    )
    assert not BatchVerifier(curve).verify_one(
        bytes([compressed[0] ^ 1]) + compressed[1:], message, signature
    )


def test_ed25519_forms():
    (key,), (message,), (signature,), _ = make_batch("Ed25519", 1)
    loaded = ed25519.Ed25519PublicKey.from_public_bytes(key)
    line = loaded.public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH)
    forms = [
        key,
        loaded,
        nacl.signing.VerifyKey(key),
        ecdsa.VerifyingKey.from_string(key, ecdsa.Ed25519),
    ]
    forms += [loaded.public_bytes(encoding, SPKI) for encoding in (Encoding.DER, Encoding.PEM)]
    forms += [line, line.decode() + " a comment\n", {"kty": "OKP", "crv": "Ed25519", "x": url(key)}]
    assert_all_verify("Ed25519", forms, message, signature)


def test_the_policy_judges_an_ed25519_key_at_verification():
    neutral = (1).to_bytes(32, "little")
    key, signature = PublicKey("Ed25519", neutral), neutral + bytes(32)
    assert BatchVerifier("Ed25519", policy="zip215").verify_one(key, b"anything", signature)
    assert (
        BatchVerifier("Ed25519").verify(key, [b""], [signature]).reason(0).code == "key_small_order"
    )


def test_bip340_takes_x_from_any_secp256k1_key():
    (key,), (message,), (signature,), _ = make_batch("BIP340", 1)
    loaded = [
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256K1(), bytes([p]) + key)
        for p in (2, 3)
    ]
    full = loaded[1].public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    forms = [key, b"\3" + key, full, full[1:], *loaded, PublicKey("secp256k1", full)]
    assert_all_verify("BIP340", forms, message, signature)
    assert not BatchVerifier("BIP340").verify_one(
        full[:-1] + bytes([full[-1] ^ 1]), message, signature
    )


def bad_keys():
    key = make_batch("P-256", 1).public_keys[0]
    other = ecdsa.VerifyingKey.from_string(key, ecdsa.NIST256p)
    k1 = ec.derive_private_key(1, ec.SECP256K1()).public_key()
    return {
        "hybrid": (other.to_string("hybrid"), "prefix"),
        "infinity": (b"\0", "1 bytes"),
        "another curve's object": (k1, "is on secp256k1"),
        "another curve's PEM": (k1.public_bytes(Encoding.PEM, SPKI), "is on secp256k1"),
        "another curve's PublicKey": (PublicKey("secp256k1", k1), "is on secp256k1"),
        "no signing key": (x25519.X25519PublicKey.from_public_bytes(bytes(32)), "supported curve"),
        "explicit parameters": (
            other.to_der(curve_parameters_encoding="explicit"),
            "supported curve",
        ),
        "trailing DER": (other.to_der() + b"\0", "stray"),
        "two PEM blocks": (other.to_pem() * 2, "exactly one"),
        "hex": (key.hex(), "decode hex"),
        "short JWK": ({"kty": "EC", "crv": "P-256", "x": "AA", "y": "AA"}, "32 bytes"),
        "odd JWK": ({"kty": [], "crv": {}}, "supported curve"),
    }


@pytest.mark.parametrize(("key", "words"), bad_keys().values(), ids=bad_keys())
def test_bad_keys_are_verdicts_and_public_key_raises(key, words):
    (good,), (message,), (signature,), _ = make_batch("P-256", 1)
    result = BatchVerifier("P-256").verify([key, good], [message] * 2, [signature] * 2)
    assert list(result) == [False, True]
    assert words in str(result.reason(0))
    with pytest.raises(ValueError, match=words):
        PublicKey("P-256", key)


def test_a_private_key_is_misuse():
    with pytest.raises(TypeError, match="its public key"):
        BatchVerifier("P-256").verify(ec.derive_private_key(1, ec.SECP256R1()), [b""], [b""])


def test_public_keys_compare_and_pickle():
    key = make_batch("P-256", 1).public_keys[0]
    first, second = PublicKey("ES256", key), PublicKey("P-256", key[1:])
    assert len({first, second, pickle.loads(pickle.dumps(first))}) == 1


@given(data=st.data())
def test_a_damaged_spki_is_invalid(data):
    (key,), (message,), (signature,), _ = make_batch("P-256", 1)
    der = ecdsa.VerifyingKey.from_string(key, ecdsa.NIST256p).to_der()
    damaged = data.draw(mutations(der).filter(lambda m: m not in (key, key[1:])))
    assert (
        list(
            BatchVerifier("P-256").verify(
                [damaged, armoured(damaged)], [message] * 2, [signature] * 2
            )
        )
        == [False] * 2
    )
