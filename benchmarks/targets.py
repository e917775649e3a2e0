"""Measures each speed target: `targets.py [WORD...]` runs the rows whose work has all the words."""

import sys
from dataclasses import dataclass, field

import peers
from harness import Table, batch_of, ours, print_machine, race, timed

import batchsig

SIZE = 16_384
RECOVERABLE = {"signature_format": "recoverable"}
SIGN_BLIND = {"policy": "sign-blind"}


@dataclass
class Work:
    """A batch, and who verifies it: a verifier with these options, or else the Python peer."""

    scheme: str
    options: dict | None = field(default_factory=dict)
    size: int = SIZE
    signers: int | None = None
    invalid: int = 0
    per_call: int | None = None

    def batch(self):
        form = (self.options or {}).get("signature_format")
        low_s = self.scheme == "secp256k1"  # As libsecp256k1 demands.
        options = {"signers": self.signers, "invalid": self.invalid, "low_s": low_s}
        return batch_of(self.scheme, self.size, signature_format=form, **options)

    def contender(self):
        if self.options is None:
            return peers.peer_of(self.scheme)[1](self.scheme, self.batch())
        return ours(self.scheme, self.batch(), per_call=self.per_call, **self.options)

    def __str__(self):
        words = [self.scheme, "one signer" if self.signers else "distinct"]
        words += [f"`{v}`" if isinstance(v, str) else f"{k}={v}" for k, v in self.options.items()]
        words += [f"{self.invalid:,} bad"] * bool(self.invalid)
        words += (
            [f"{self.per_call} a call"]
            if self.per_call
            else [f"{self.size:,}"] * (self.size != SIZE)
        )
        return ", ".join(words)


def against_peer(target, scheme, options=None, **data):
    work = Work(scheme, options or {}, **data)
    return work, Work(scheme, None, work.size, work.signers), peers.peer_of(scheme)[0], target


def with_failures(scheme, options):
    yield Work(scheme, options, invalid=1), Work(scheme, options), "all valid", 0.4
    for invalid in (SIZE // 100, SIZE // 2, SIZE):
        individual = Work(scheme, options | {"algorithm": "individual"}, invalid=invalid)
        yield Work(scheme, options, invalid=invalid), individual, "`individual`", 0.65


def paper(algorithm, randomizer="seminumeric"):
    return {"algorithm": algorithm, "randomizer": randomizer}


def accelerated(form, target):
    options = {"signature_format": form, "backend": "portable"}
    work, baseline = (
        Work("P-384", options | {"algorithm": a}, 512) for a in ("accelerated", "individual")
    )
    return work, baseline, "`individual`", target


TARGETS = [
    against_peer(5, "P-256"),
    against_peer(20, "P-256", signers=1),
    against_peer(8, "P-384", size=4096),
    against_peer(6, "P-521", size=4096),
    against_peer(4, "P-256", {"backend": "portable"}, signers=1),
    against_peer(4, "P-256", paper("SP"), signers=1),
    against_peer(3, "P-256", paper("S2'"), signers=1),
    against_peer(3, "P-256", paper("N", "numeric"), signers=1),
    against_peer(15, "P-256", RECOVERABLE),
    *with_failures("P-256", RECOVERABLE),
    accelerated("recoverable", 1.15),
    accelerated("point", "none"),
    against_peer(15, "Ed25519"),
    against_peer(25, "Ed25519", signers=1),
    against_peer(6.5, "Ed25519", {"policy": "libsodium"}),
    against_peer(7, "Ed25519", per_call=64),
    against_peer(4, "Ed25519", SIGN_BLIND | paper("EdSP"), signers=1),
    against_peer(4, "Ed25519", SIGN_BLIND | paper("EdS2'"), signers=1),
    *with_failures("Ed25519", {}),
    against_peer(20, "K-283", size=2048),
    against_peer(20, "K-571", size=2048),
    against_peer(50, "K-283", size=2048, signers=1),
    against_peer(10, "B-283", size=2048),
    against_peer(12, "K-283", RECOVERABLE | SIGN_BLIND | paper("SP"), size=2048, signers=1),
    against_peer(4.5, "secp256k1"),
    against_peer(12, "secp256k1", signers=1),
    against_peer(9, "secp256k1", RECOVERABLE),
    against_peer(10, "BIP340"),
    against_peer(2, "P-256", {"backend": "avx2"}),
    against_peer(8, "P-256", {"backend": "avx2"}, signers=1),
    against_peer(5, "Ed25519", {"backend": "avx2"}),
    *(
        against_peer(target, scheme, size=2048, per_call=per_call)
        for per_call, target in ((1, 0.8), (8, 3))
        for scheme in ("P-256", "Ed25519", "secp256k1")
    ),
    (Work("P-256", {"threads": 2}), Work("P-256"), "one thread", 1.8),
]


def rows():
    """Each has a name, a size, the baseline's name, a target, and a maker of the two contenders."""
    for work, baseline, name, target in TARGETS:
        if work.options.get("backend", "portable") in batchsig.backends():
            yield (
                str(work),
                work.size,
                name,
                target,
                lambda pair=(work, baseline): map(Work.contender, pair),
            )
    yield "secp256k1, `recover`", SIZE, "coincurve", 5, recovery


def recovery():
    batch = Work("secp256k1", RECOVERABLE).batch()
    verifier = batchsig.BatchVerifier("secp256k1", threads=1, **RECOVERABLE)
    return timed(
        lambda: verifier.recover(*batch[1:3]), batch.public_keys
    ), peers.secp256k1_recovery(batch)


if __name__ == "__main__":
    print_machine()
    table = Table("work", "us", "against", "us", "ratio", "target")
    for work, size, baseline, target, contenders in rows():
        if all(word in work for word in sys.argv[1:]):
            own, other = (seconds * 1e6 / size for seconds in race(*contenders()))
            missed = not isinstance(target, str) and other / own < target
            table.row(work, own, baseline, other, other / own, f"{target}{' (missed)' * missed}")
