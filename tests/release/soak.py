"""Ten million valid and spoiled signatures through long-lived verifiers, in flat memory."""

import resource
from random import Random

from batchsig import BatchVerifier
from batchsig.testing import make_batch

TOTAL = 10_000_000
KINDS = [
    ("P-256", None),
    ("P-256", "recoverable"),
    ("secp256k1", None),
    ("Ed25519", None),
    ("BIP340", None),
]

random = Random(0)
verifiers = {
    kind: BatchVerifier(kind[0], signature_format=kind[1], cache_bytes=8 << 20) for kind in KINDS
}
done, peaks = 0, []
while done < TOTAL:
    kind, size = random.choice(KINDS), random.choice([1, 9, 100, 3000, 40_000])
    batch = make_batch(
        kind[0],
        size,
        signers=random.choice([1, 5, 300, None]),
        invalid=random.choice([0, 1, size // 100, size // 2]),
        seed=random.randrange(1000),
        signature_format=kind[1],
    )
    assert list(verifiers[kind].verify(*batch[:3])) == batch.expected, (kind, size)
    done += size
    peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)

middle, last = peaks[len(peaks) // 2], peaks[-1]
print(f"{done:,} right verdicts; peak memory {middle} MiB half-way, {last} MiB at the end")
assert last < 1.1 * middle
