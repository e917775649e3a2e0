"""`auto` against the best explicit algorithm, over sizes and signers: `auto.py [BACKEND]`."""

import sys

from harness import Table, batch_of, ours, print_machine, race

SIZES = [1, 2, 4, 8, 16, 32, 64, 128, 256, 1024, 4096, 65_536]
SINGLE = ["individual", "table", "accelerated"]
KINDS = [
    ("P-256", {}, SINGLE),
    ("P-256", {"signature_format": "recoverable"}, [*SINGLE, "N'"]),
    ("secp256k1", {}, SINGLE),
    ("Ed25519", {}, [*SINGLE, "N'"]),
    ("Ed25519", {"policy": "libsodium"}, SINGLE),
]


def ratio(scheme, options, algorithms, size, signers, backend):
    """The speed of `auto` as a share of the best, and that algorithm."""
    batch = batch_of(
        scheme, size, signers=signers, signature_format=options.get("signature_format")
    )
    if size > 1024:  # Those that cannot win here would take most of the time.
        algorithms = [a for a in algorithms if a != "table" or signers < size]
    contenders = (
        ours(scheme, batch, algorithm=a, backend=backend, **options) for a in ["auto", *algorithms]
    )
    auto, *others = race(*contenders, rounds=max(3, min(40, 8000 // size)))
    best, name = min(zip(others, algorithms, strict=True))
    return best / auto, name


if __name__ == "__main__":
    backend = sys.argv[1] if len(sys.argv) > 1 else "auto"
    print_machine()
    table = Table("work", "cases", "least", "where", "below 0.9")
    for scheme, options, algorithms in KINDS:
        cases = {
            (size, min(size, max(1, signers)))
            for size in SIZES
            for signers in (1, size // 32, size // 8, size // 2, size)
        }
        ratios = sorted(
            (*ratio(scheme, options, algorithms, *case, backend), *case) for case in cases
        )
        least, name, size, signers = ratios[0]
        work = ", ".join([scheme, *(f"`{value}`" for value in options.values())])
        where = f"{size:,} from {signers:,} signers, against `{name}`"
        table.row(work, len(cases), least, where, sum(r[0] < 0.9 for r in ratios))
