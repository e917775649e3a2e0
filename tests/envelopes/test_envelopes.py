"""What the four verifiers of envelopes share, and the core's parsers beside their twins."""

import asyncio
import json
import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import product

import polars as pl
import pyarrow as pa
import pytest
import rlp
from hypothesis import given
from hypothesis import strategies as st
from support import envelopes as make

from batchsig import Batcher, _core
from batchsig._envelopes import twins
from batchsig.ethereum import TransactionVerifier
from batchsig.jwt import TokenVerifier
from batchsig.nostr import EventVerifier
from batchsig.x509 import CertificateVerifier


class Kind:
    """A verifier, and columns whose items are valid, invalid and null in turn."""

    def __init__(self, name):
        options, self.others = {"threads": 2}, []
        if name == "jwt":
            self.verifier = TokenVerifier(make.jwk(), algorithms="ES256", audience="api", **options)
            good, bad, self.value = make.token(), make.token(number=1), make.CLAIMS
        elif name == "ethereum":
            self.verifier = TransactionVerifier(1, **options)
            good, bad, self.value = make.transaction(), make.transaction(chainId=5), make.SENDER
        elif name == "nostr":
            self.verifier, self.value = EventVerifier(**options), make.event()
            good, bad = json.dumps(self.value), json.dumps(self.value | {"kind": 2})
        else:
            self.verifier, self.value = CertificateVerifier(**options), None
            good, bad = (make.certificate(subject="leaf", number=number) for number in (0, 1))
            self.others = [make.certificate()]
        self.items = [(item, *self.others) for item in (good, bad, None)]

    def columns(self, repeats=1):
        return [list(column) * repeats for column in zip(*self.items, strict=True)]

    def check(self, result, repeats=1):
        assert list(result) == [True, False, False] * repeats
        assert result.values == [self.value, None, None] * repeats


@pytest.fixture(params=["jwt", "ethereum", "nostr", "x509"], scope="module")
def kind(request):
    return Kind(request.param)


@pytest.mark.parametrize("column", [list, iter, pa.array, pl.Series])
def test_columns_on_two_threads(kind, column):
    kind.check(kind.verifier.verify(*map(column, kind.columns(100))), 100)


def test_one_item_none_and_a_stream(kind):
    assert [kind.verifier.verify_one(*item) for item in kind.items] == [True, False, False]
    assert not kind.verifier.verify(*kind.columns(0))
    items = kind.items if kind.others else kind.columns()[0]
    assert list(kind.verifier.verify_stream(items * 2)) == [True, False, False] * 2
    with pytest.raises(TypeError, match="verify_one"):
        kind.verifier.verify(*kind.items[0])


def test_a_batcher(kind):
    async def check_all():
        async with Batcher(kind.verifier) as batcher:
            return await asyncio.gather(*(batcher.check(*item) for item in kind.items))

    results = asyncio.run(check_all())
    assert [(bool(r), r.values) for r in results] == [(True, [kind.value]), *[(False, [None])] * 2]


def test_shared_forked_and_pickled(kind):
    with ThreadPoolExecutor(4) as pool:
        for result in pool.map(lambda _: kind.verifier.verify(*kind.columns(20)), range(8)):
            kind.check(result, 20)
    assert b"batchsig._" not in pickle.dumps(kind.verifier)
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        kind.check(pool.submit(kind.verifier.verify, *kind.columns()).result())


WITHOUT_THE_CORE = """
import pickle, sys
sys.modules["batchsig._core"] = None
verifier, columns = pickle.load(sys.stdin.buffer)
pickle.dump(verifier.verify(*columns), sys.stdout.buffer)
"""


def test_without_the_core(kind):
    work = pickle.dumps((kind.verifier, kind.columns()))
    command = [sys.executable, "-c", WITHOUT_THE_CORE]
    done = subprocess.run(command, input=work, capture_output=True, check=True)
    assert done.stderr.startswith(b"<string>:4: RuntimeWarning: batchsig's compiled core cannot")
    result = pickle.loads(done.stdout)
    kind.check(result)
    assert result.stats.backend == "python"


def compare_with_twins(inputs):
    inputs = list(inputs)
    for data, name in product(inputs, ("split_token", "outline_json")):
        assert getattr(_core, name)(data) == getattr(twins, name)(data)
    assert _core.read_transactions(inputs) == twins.read_transactions(inputs)


@pytest.mark.sanitized
@pytest.mark.parametrize("sample", make.samples(), ids=range(len(make.samples())))
@given(data=st.data())
def test_the_twins_agree_on_mutants(sample, data):
    compare_with_twins([sample, *data.draw(make.mutants(sample))])


@pytest.mark.sanitized
def test_the_twins_agree_on_all_short_texts():
    for alphabet in (b"AQg_.=", b'"\\:{}[]', b"\0\1\3\x80\x81\xb8\xc0\xc1\xf8"):
        compare_with_twins(bytes(text) for n in range(5) for text in product(alphabet, repeat=n))
    compare_with_twins(b".." + b"A" * n + bytes([last]) for n in range(5) for last in range(256))


@pytest.mark.sanitized
def test_the_twins_agree_on_sidecars():
    for cells, blobs in product((False, True), (1, 7)):
        form = make.network_form(cells=cells, blobs=blobs)
        forms = [form, *([*form[:i], *form[i + 1 :]] for i in range(len(form)))]
        forms += [[*form[:i], part * 2, *form[i + 1 :]] for i, part in enumerate(form)]
        raws = [b"\3" + rlp.encode(each) for each in forms]
        assert _core.read_transactions(raws) == twins.read_transactions(raws)


@pytest.mark.sanitized
@given(
    st.text(), st.lists(st.lists(st.text(st.characters(max_codepoint=127)))), st.integers(0, 127)
)
def test_the_twins_agree_on_events(content, tags, code):
    honest = make.event(content=content, tags=tags, created_at=2**63 - 1)
    spoiled = [
        honest | {name: text}
        for name in ("id", "pubkey", "sig")
        for text in (
            honest[name][1:],
            honest[name][1:] + chr(code),
            chr(code) + honest[name][1:],
            "\ud800",
        )
    ]
    events = [honest, *spoiled, honest | {"tags": [["\udfff"]]}]
    for limit in (110, 2**20):
        assert _core.check_events(events, limit) == twins.check_events(events, limit)


@pytest.mark.sanitized
def test_the_twins_agree_on_fields():
    texts = ["0x" + "".join(text) for n in range(4) for text in product("07Fg\xe9", repeat=n)]
    texts += ["", "0", "0X1", "0x\ud800", *("0x" + "8" * n for n in (63, 64, 65, 110, 112, 600))]
    for form, field in product("nde", [*texts, b"", b"\0", b"\0\x80", bytes(60), 1, None]):
        arguments = form * 2, [field, field]
        assert _core.encode_fields(*arguments) == twins.encode_fields(*arguments)


@given(st.dictionaries(st.text(), make.JSON))
def test_the_outline_of_json(value):
    def outline(each):
        if not isinstance(each, dict | list):
            return 0, 0
        inner = [*map(outline, each.values() if isinstance(each, dict) else each), (0, 0)]
        depths, members = zip(*inner, strict=True)
        return 1 + max(depths), sum(members) + isinstance(each, dict) * len(each)

    assert _core.outline_json(json.dumps(value).encode()) == outline(value)
