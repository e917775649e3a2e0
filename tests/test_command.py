"""`batchsig verify` and `batchsig info`."""

import base64
import csv
import gzip
import io
import json
import os
import pty
import subprocess
import sys

import base58
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from support.command import run

import batchsig
from batchsig import _extras
from batchsig.testing import make_batch

FIELDS = ("public_key", "message", "signature")
BATCH = make_batch("P-256", 4, invalid=[2])
ITEMS = list(zip(*BATCH[:3], strict=True))
COMMAND = [sys.executable, "-m", "batchsig", "verify", "--scheme", "P-256"]


def json_lines(items=ITEMS, encode=bytes.hex, fields=FIELDS):
    return "".join(
        json.dumps(dict(zip(fields, map(encode, item), strict=True))) + "\n" for item in items
    )


def table(delimiter=",", header=FIELDS, **options):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, **{"lineterminator": "\n"} | options)
    writer.writerows([header, *([cell.hex() for cell in item] for item in ITEMS)])
    return text.getvalue()


def parquet(convert=lambda column: column):
    sink = io.BytesIO()
    pq.write_table(
        pa.table(dict(zip(FIELDS, map(convert, BATCH[:3]), strict=True))), sink, row_group_size=3
    )
    return sink.getvalue()


@pytest.fixture
def verify(tmp_path, capsys):
    def verify(content, *options):
        path = tmp_path / "input"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return run(capsys, "verify", path, "--scheme", "P-256", *options)

    return verify


def summary(done):
    report = json.loads(done.out)
    return done.status, report["rows"], [entry["row"] for entry in report["invalid_rows"]]


FILES = {
    "JSON Lines": json_lines(),
    "0x and capitals": json_lines(encode=lambda data: "0X" + data.hex().upper()),
    "JSON names in another case": json_lines(fields=("Public Key", "MESSAGE", "Signature")),
    "no final newline": json_lines().rstrip(),
    "CSV": table(),
    "quoted": table(quoting=csv.QUOTE_ALL),
    "semicolons": table(";"),
    "tabs": table("\t"),
    "spaces after commas": table().replace(",", ", "),
    "a title": "Signatures, audit 7\n\n" + table(";"),
    "loose headers": table(header=(" Public Key ", "MESSAGE", "signature ")),
    "Parquet": parquet(),
    "Parquet text": parquet(lambda column: [cell.hex() for cell in column]),
}
for _kind, _text in (("JSON Lines", json_lines()), ("CSV", table())):
    FILES |= {
        f"{_kind} in {name}": _text.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be")
    }
    FILES |= {
        f"{_kind} with {end!r}": _text.replace("\n", end) for end in ("\r\n", "\r", "\n \n\n")
    }


@pytest.mark.parametrize("content", FILES.values(), ids=FILES)
def test_files_as_people_save_them(verify, content):
    assert summary(verify(content, "--json")) == (1, 4, [3])


def test_the_report(verify):
    assert verify(json_lines()) == (
        1,
        "row 3: the signature does not match this key and message\n4 rows: 3 valid, 1 invalid\n",
        "",
    )
    assert verify(json_lines(ITEMS[:1])) == (0, "1 row: 1 valid, 0 invalid\n", "")
    assert verify(table()).out.startswith("row 3 (line 4): ")


@pytest.mark.parametrize(
    ("name", "encode"),
    [
        ("base64", base64.b64encode),
        ("base64url", lambda data: base64.urlsafe_b64encode(data).rstrip(b"=")),
        ("base58", base58.b58encode),
    ],
)
def test_encodings(verify, name, encode):
    content = json_lines(encode=lambda data: encode(data).decode())
    assert summary(verify(content, "--encoding", name, "--json")) == (1, 4, [3])


def test_one_signer_text_messages_and_other_names(verify, tmp_path):
    signer, key_file = ec.derive_private_key(5, ec.SECP256R1()), tmp_path / "key"
    text = io.StringIO()
    rows = [
        (m, signer.sign(m.encode(), ec.ECDSA(hashes.SHA384())).hex())
        for m in ("é", 'a,"b"\nc', " ", "")
    ]
    csv.writer(text).writerows([("body", "sig"), *rows])
    options = ["--key", key_file, "--message-field", "body", "--signature-field", "sig"]
    options += ["--message-encoding", "text", "--hash", "sha384", "--json"]
    public = signer.public_key().public_bytes
    point = public(Encoding.X962, PublicFormat.CompressedPoint)
    spki = [
        public(encoding, PublicFormat.SubjectPublicKeyInfo)
        for encoding in (Encoding.PEM, Encoding.DER)
    ]
    for content in (*spki, point, point.hex().encode() + b"\n"):
        key_file.write_bytes(content)
        assert summary(verify(text.getvalue(), *options)) == (0, 4, [])
    assert summary(verify(text.getvalue().encode("cp1252"), *options)) == (1, 4, [1])
    assert summary(verify(text.getvalue().encode("cp1252"), *options, "--charset", "cp1252")) == (
        0,
        4,
        [],
    )
    key_file.write_text("04abcd")
    assert "--key" in verify(text.getvalue(), *options).err


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("{broken", "not JSON"),
        ("[1]", "not a JSON object"),
        ("[" * 100_000, "nested too deeply"),
        ('{"public_key": "00", "message": "00"}', "signature: not among"),
        (
            '{"public_key": "00", "message": "0g", "signature": ""}',
            "message: not hex: it contains 'g'",
        ),
        (
            '{"public_key": "00", "message": "000", "signature": ""}',
            "message: not hex: an odd number",
        ),
        ('{"public_key": "00", "message": 5, "signature": ""}', "message: a number, not a string"),
        ('{"public_key": null, "message": "", "signature": ""}', "the key is missing"),
    ],
    ids=lambda value: value[:30],
)
def test_an_undecodable_json_row_is_invalid(verify, line, words):
    done = verify(json_lines(ITEMS[:1]) + line + "\n" + json_lines(ITEMS[:1]))
    assert (done.status, done.out.splitlines()[1]) == (1, "3 rows: 2 valid, 1 invalid")
    assert done.out.startswith("row 2: ")
    assert words in done.out


@pytest.mark.parametrize(
    ("line", "words"),
    [("00,00", "signature: missing"), ("0,0,0,0", "4 cells"), ('"00,00,00', "quote")],
)
def test_an_undecodable_csv_row_swallows_no_other(verify, line, words):
    header, *rows = table().splitlines()
    done = verify("\n".join([header, line, *rows]))
    assert words in done.out
    assert done.out.endswith("5 rows: 3 valid, 2 invalid\n")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "no rows"),
        (",".join(FIELDS), "no rows"),
        ("a,b,c\n1,2,3\n", "--key-field"),
        (json.dumps([{"public_key": ""}]), "JSON array"),
        (gzip.compress(b"{}", mtime=0), "gzip"),
        (bytes(range(256)), "not JSON Lines"),
        (parquet()[:-20], "Parquet"),
        (parquet(lambda column: range(len(column))), "int64"),
    ],
    ids=range(8),
)
def test_unreadable_files(verify, content, words):
    done = verify(content)
    assert (done.status, done.out) == (2, "")
    assert words in done.err


def test_misuse(verify, capsys, tmp_path):
    assert "--signature-format recoverable" in verify(json_lines(), "--algorithm", "Np").err
    assert verify(json_lines(), "--no-such-flag").status == 2
    assert run(capsys, "verify", tmp_path / "absent", "--scheme", "P-256").status == 2


def test_a_line_that_is_too_long_is_refused_after_the_rows_before_it(verify):
    done = verify(json_lines() + "x" * (65 << 20))
    assert (done.status, done.out.splitlines()[-1]) == (
        2,
        "stopped after 4 rows: 3 valid, 1 invalid",
    )
    assert "line 5 is longer than 64 MiB" in done.err


def test_control_codes_never_reach_the_terminal(verify):
    hostile = "\x1b[2J\x07\x9b\u202e"
    for content in (json.dumps({hostile: 1}), f"{hostile},b\n1,2", table() + f"{hostile},,0"):
        done = verify(content)
        assert not set(hostile) - set("[2J") & set(done.out + done.err)
        assert done.status in (1, 2)


@pytest.mark.parametrize("content", [json_lines().encode(), parquet()], ids=["text", "Parquet"])
def test_standard_input(content):
    done = subprocess.run(COMMAND, input=content, capture_output=True, check=False)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, b"4 rows: 3 valid, 1 invalid")


def test_progress_on_a_terminal_stays_out_of_the_report():
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    done = subprocess.run(
        [*COMMAND, "--json"],
        input=json_lines().encode(),
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=environment,
        check=False,
    )
    assert json.loads(done.stdout)["rows"] == 4
    assert b"4 rows, 1 invalid" in os.read(screen, 1 << 16)
    os.close(screen)
    os.close(terminal)


def test_a_missing_extra_gives_the_install_command(verify, monkeypatch):
    monkeypatch.setattr(_extras, "find_spec", lambda _name: None)
    assert "pip install 'batchsig[parquet]'" in verify(parquet()).err
    assert "pip install 'batchsig[dask]'" in verify(parquet(), "--scheduler", "127.0.0.1:1").err


def test_info(capsys):
    words = run(capsys, "info").out.replace(",", " ").split()
    assert {batchsig.__version__, *batchsig.backends(), "P-256", "K-571", "BIP340"} <= set(words)
