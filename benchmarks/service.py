"""A service's requests, with a `Batcher` and without: `service.py [loop] [memory] [server]`.

`loop` has no server, so its gaps are the widest that a service could see. `server` needs wrk.
Tokens are never remembered, except in `memory`.

Requests that wait for a batch are alive together, and so set off the garbage collector, which
inline calls never do. A full collection walks the whole framework, and is the Batcher's 99th
percentile. So `server` also measures after `gc.freeze()`.
"""

import asyncio
import gc
import re
import socket
import subprocess
import sys
import tempfile
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from harness import Table, print_machine, race, timed

from batchsig import Batcher, BatchVerifier
from batchsig.jwt import TokenVerifier
from batchsig.testing import make_batch

REQUESTS = 1024
CLIENTS = (1, 4, 16, 256)
KEY = ec.derive_private_key(2**200 + 1, ec.SECP256R1())
RULES = {"algorithms": ["ES256"], "audience": "api", "issuer": "https://issuer.example"}


def tokens():
    common = {"iss": RULES["issuer"], "aud": "api", "iat": 1, "exp": 2**33, "scope": "read write"}
    return [jwt.encode(common | {"sub": f"user-{i}"}, KEY, "ES256") for i in range(REQUESTS)]


def token_verifier(remember=0):
    return TokenVerifier(KEY.public_key(), remember=remember, **RULES)


def signatures(scheme, signers):
    # Without a cache, keys stay new however often the requests are repeated.
    verifier = BatchVerifier(scheme, threads=1, **({} if signers else {"cache_bytes": 0}))
    return verifier, list(zip(*make_batch(scheme, REQUESTS, signers=signers)[:3], strict=True))


def in_one_loop():
    async def serve(verify, items, clients):
        async def client(own):
            for item in own:
                await asyncio.sleep(0)
                assert await verify(*item)

        await asyncio.gather(*(client(items[i::clients]) for i in range(clients)))

    def row(name, verifier, items, method="verify", single=None):
        single = single or verifier.verify_one

        async def inline(*item):
            return single(*item)

        def run(verify, clients):
            return timed(lambda: runner.run(serve(verify, items, clients)))

        calls = [list(zip(*items[i : i + 256], strict=True)) for i in range(0, REQUESTS, 256)]
        contenders = [
            timed(lambda: [bool(verifier.verify(*c)) for c in calls], [True] * len(calls))
        ]
        for clients in CLIENTS:
            contenders += [run(inline, clients), run(getattr(Batcher(verifier), method), clients)]
        at_once, *times = race(*contenders)
        ratios = [direct / batched for direct, batched in zip(times[::2], times[1::2], strict=True)]
        table.row(name, f"{REQUESTS / times[0]:,.0f}", *ratios, at_once / times[-1])

    headings = [f"Batcher, {clients} in flight" for clients in CLIENTS]
    table = Table("requests", "inline, a second", *headings, "256 in flight, over 256 a call")
    with asyncio.Runner() as runner:
        verifier, items = token_verifier(), list(zip(tokens()))
        row("ES256 tokens, `verify`", verifier, items)
        row("ES256 tokens, `check`", verifier, items, "check", verifier.decode)
        row("P-256, four keys", *signatures("P-256", 4))
        row("P-256, new keys", *signatures("P-256", None))
        row("Ed25519, new keys", *signatures("Ed25519", None))
    print("Targets: 0.85 of inline; on new keys, 0.7 of 256 a call with AVX2, and 0.55 with IFMA.")


def from_memory():
    def decoding(remember):
        decode = token_verifier(remember).decode
        return timed(lambda: [decode(item)["aud"] for item in items], ["api"] * REQUESTS)

    items = tokens()
    # A memory of half the tokens has always just forgotten the next one.
    new, remembered = race(decoding(REQUESTS // 2), decoding(REQUESTS))
    table = Table("a new token, us", "a remembered one, us", "ratio", "target")
    table.row(new / REQUESTS * 1e6, remembered / REQUESTS * 1e6, remembered / new, "at most 0.5")


def application():
    """What uvicorn serves: one route for each way of checking a token."""
    from fastapi import FastAPI, Request

    async def inline(decode, token):
        return decode(token)

    async def batched(token):
        result = await batcher.check(token)
        result.raise_if_invalid()
        return result.values[0]

    def add(path, claims_of):
        @app.get(path)
        async def route(request: Request):
            token = request.headers["authorization"].removeprefix("Bearer ")
            return {"subject": (await claims_of(token))["sub"]}

    app, verifier = FastAPI(), token_verifier()
    batcher = Batcher(verifier)
    add("/PyJWT", partial(inline, partial(jwt.decode, key=KEY.public_key(), **RULES)))
    add("/decode", partial(inline, verifier.decode))
    add("/Batcher", batched)

    @app.post("/collect")
    async def collect(freeze: bool):
        gc.unfreeze()
        gc.collect()
        if freeze:
            gc.freeze()

    return app


LOAD = """
local tokens, i = {{{tokens}}}, 0
request = function()
  i = i % #tokens + 1
  return wrk.format(nil, nil, {{Authorization = "Bearer " .. tokens[i]}})
end
done = function(total, latency)
  local e = total.errors
  print("figures", total.requests / total.duration * 1e6, latency:percentile(99) / 1e3,
        e.connect + e.read + e.write + e.status + e.timeout)
end
"""


def under_a_server(seconds=2, rounds=3):
    def load(way, connections):
        path, _, frozen = way.partition(", ")
        with closing(HTTPConnection("127.0.0.1", port)) as control:
            control.request("POST", f"/collect?freeze={bool(frozen)}")
            assert control.getresponse().status == 200
        command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=30s"]
        done = subprocess.run(
            [*command, "-s", script, f"{url}/{path}"], capture_output=True, text=True, check=True
        )
        rate, slowest, errors = map(float, re.search("figures(.*)", done.stdout)[1].split())
        assert not errors, done.stdout
        return rate, slowest

    ways = ("PyJWT", "decode", "Batcher", "Batcher, frozen")
    table = Table("connections", *[f"{way}: a second; 99th percentile, ms" for way in ways])
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url, command = f"http://127.0.0.1:{port}", [sys.executable, "-m", "uvicorn", "--factory"]
    command += ["service:application", f"--port={port}", "--no-access-log"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=Path(__file__).parent, stderr=subprocess.PIPE) as server,
    ):
        try:
            assert any(b"Uvicorn running" in line for line in server.stderr), "no server"
            script = Path(folder, "load.lua")
            script.write_text(LOAD.format(tokens=",".join(map(repr, tokens()))))
            for connections in (1, 16, 64):
                turns = [[load(way, connections) for way in ways] for _ in range(rounds)]
                medians = [map(median, zip(*own, strict=True)) for own in zip(*turns, strict=True)]
                table.row(connections, *[f"{rate:,.0f}; {slow:.1f}" for rate, slow in medians])
        finally:
            server.terminate()


if __name__ == "__main__":
    PARTS = {"loop": in_one_loop, "memory": from_memory, "server": under_a_server}
    print_machine()
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
