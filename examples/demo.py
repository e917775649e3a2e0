"""Signs messages with `cryptography`, spoils a few, and verifies them in a loop and as a batch."""

import time

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from batchsig import BatchVerifier

COUNT = 4000
CURVE, ECDSA = ec.SECP256R1(), ec.ECDSA(hashes.SHA256())


def verify_one(key, message, signature):
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(CURVE, key).verify(signature, message, ECDSA)
    except (InvalidSignature, ValueError):
        return False
    return True


def timed(work):
    """The result, and the best of three times in microseconds per signature."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        result = work()
        times.append((time.perf_counter() - start) * 1e6 / COUNT)
    return result, min(times)


print(f"Signing {COUNT:,} messages on P-256, each with its own key, and spoiling four.")
signers = [ec.generate_private_key(CURVE) for _ in range(COUNT)]
keys = [s.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint) for s in signers]
messages = [f"payment {i}".encode() for i in range(COUNT)]
signatures = [s.sign(message, ECDSA) for s, message in zip(signers, messages, strict=True)]

messages[17] = b"payment 1700"
signatures[404] = signatures[404][:-3]
keys[1234] = keys[1234][:-1] + bytes([keys[1234][-1] ^ 1])
signatures[3000] = signatures[3001]

result, ours = timed(lambda: BatchVerifier("P-256", threads=1).verify(keys, messages, signatures))
verdicts, theirs = timed(lambda: list(map(verify_one, keys, messages, signatures)))
assert list(result) == verdicts

for i in result.invalid:
    print(f"  item {i}: {result.reason(i)}")
print(f"cryptography, in a loop: {theirs:6.1f} us per signature")
print(f"batchsig, on one thread: {ours:6.1f} us per signature")
print(f"Same verdicts, {theirs / ours:.1f} times as fast on the {result.stats.backend} back end.")
