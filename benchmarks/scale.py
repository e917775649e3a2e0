"""Speed and memory beyond one list of 16,384: a million, Arrow, the batcher and the command."""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pyarrow as pa
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from harness import Table, batch_of, ours, print_machine, race, timed

from batchsig import Batcher, BatchVerifier

SIZE, MILLION = 16_384, 1_000_000
FIELDS = ("public_key", "message", "signature")


def memory(field, process="self"):
    """In MB. Linux only."""
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) * 1024 / 1e6


def a_million(table, scheme):
    small, large = batch_of(scheme, SIZE), batch_of(scheme, MILLION)
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    before = memory("VmRSS")
    assert BatchVerifier(scheme).verify(*large[:3])
    extra = memory("VmHWM") - before
    short, long = race(ours(scheme, small), ours(scheme, large), rounds=3)
    table.row(
        f"{scheme}: time each, a million against 16,384",
        long / MILLION / (short / SIZE),
        "at most 1.2",
    )
    table.row(f"{scheme}: MB beyond the caller's data, for a million", extra, "under 150")


def arrow(table):
    batch = batch_of("P-256", SIZE, signers=1)
    columns = batch._make([*map(pa.array, batch[:3]), batch.expected])
    lists, arrays = race(ours("P-256", batch), ours("P-256", columns), rounds=30)
    table.row("Arrow against lists, one signer", lists / arrays, "at least 1")


def long_message(table):
    short, long = batch_of("Ed25519", SIZE), batch_of("Ed25519", 1, message_bytes=100_000_000)
    mixed = short._make(a[:5] + b + a[6:] for a, b in zip(short, long, strict=True))
    *apart, together = race(*(ours("Ed25519", batch) for batch in (short, long, mixed)))
    table.row("time with a 100 MB message, against the two apart", together / sum(apart), "about 1")


def batcher(table):
    items = list(zip(*batch_of("P-256", 16_000)[:3], strict=True))
    curve, algorithm = ec.SECP256R1(), ec.ECDSA(hashes.SHA256())

    async def by_cryptography(key, message, signature):
        ec.EllipticCurvePublicKey.from_encoded_point(curve, key).verify(
            signature, message, algorithm
        )
        return True

    async def serve(verify):
        async def task(own):
            return all([await verify(*item) for item in own])

        return await asyncio.gather(*(task(items[i::1000]) for i in range(1000)))

    async def batched():
        async with Batcher(BatchVerifier("P-256", threads=1)) as shared:
            return await serve(shared.verify)

    runs = (lambda: asyncio.run(batched()), lambda: asyncio.run(serve(by_cryptography)))
    own, peer = race(*(timed(run, [True] * 1000) for run in runs))
    table.row("`Batcher` against cryptography, 1,000 tasks", peer / own, "at least 2")


def run_command(path, copies=1):
    """Pipes the file to the command. Returns the command's peak memory before its input ends."""
    arguments = ["verify", "--scheme", "P-256", "--threads", "1", "--json"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-m", "batchsig", *arguments], **pipes) as command:
        subprocess.run(["cat", *[path] * copies], stdout=command.stdin, check=True)
        peak = memory("VmHWM", command.pid)
        assert json.loads(command.communicate()[0])["valid"] == copies * MILLION
    return peak


def command(table):
    batch = batch_of("P-256", MILLION)
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder, "million.jsonl")).open("w") as file:
            for item in zip(*batch[:3], strict=True):
                print(json.dumps(dict(zip(FIELDS, map(bytes.hex, item), strict=True))), file=file)
        os.sync()
        library, shell = race(ours("P-256", batch), timed(lambda: run_command(path)), rounds=3)
        table.row(
            "the command against the library, a million JSON lines", library / shell, "at least 0.6"
        )
        table.row("the command's MB, a million lines", run_command(path), "under 300")
        table.row("the command's MB, ten million lines", run_command(path, 10), "no more")


if __name__ == "__main__":
    print_machine()
    results = Table("measure", "result", "target")
    arrow(results)
    long_message(results)
    batcher(results)
    for name in ("P-256", "Ed25519"):
        a_million(results, name)
    command(results)
