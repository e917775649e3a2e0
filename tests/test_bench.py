"""`bench.sweep` and `batchsig bench`. Nothing here depends on how long anything takes."""

import csv
import io
import json

import pytest
from support.command import run

from batchsig.bench import _sweep, sweep

QUICK = ["bench", "--schemes", "P-256", "--rounds", "1", "--sizes", "4,8"]


def test_a_sweep_has_a_row_for_each_combination():
    rows = sweep(
        ["P-256", "Ed25519", "P-999"], algorithms=["auto", "SP", "S1", "Np"], sizes=[9], rounds=1
    )
    assert len(rows) == 12
    for row in rows:
        exists = row["scheme"] != "P-999" and (row["scheme"], row["algorithm"]) != ("Ed25519", "S1")
        assert (row["error"] is None) == exists
        assert row["us_per_signature"] > 0 if exists else row["us_per_signature"] is None


def test_the_settings_reach_the_verifier():
    rows = sweep(
        ["P-256"],
        algorithms=["N"],
        sizes=[12],
        sub_batches=[3, 4],
        invalid=[1],
        backends=["portable"],
        rounds=1,
    )
    assert [(r["equations"], r["fallbacks"], r["backend_used"]) for r in rows] == [
        (4, 3, "portable"),
        (3, 4, "portable"),
    ]


def test_a_wrong_verdict_stops_the_sweep(monkeypatch):
    honest = _sweep.make_batch
    monkeypatch.setattr(
        _sweep, "make_batch", lambda *a, **k: honest(*a, **k)._replace(expected=[False])
    )
    with pytest.raises(RuntimeError, match="wrong verdicts"):
        sweep(["P-256"], sizes=[1])


def test_a_string_is_not_a_list():
    with pytest.raises(TypeError, match=r"schemes=\['P-256'\]"):
        sweep("P-256")


def test_the_command(capsys, tmp_path):
    assert "us/signature" in run(capsys, *QUICK).out
    report = json.loads(run(capsys, *QUICK, "--json").out)
    assert [row["size"] for row in report["results"]] == [4, 8]
    assert {"cpu", "python", "batchsig"} <= set(report["machine"])
    rows = list(
        csv.DictReader(io.StringIO(run(capsys, *QUICK, "--csv", "--plot", tmp_path / "a.png").out))
    )
    assert [(row["size"], row["cpu"]) for row in rows] == [
        (size, report["machine"]["cpu"]) for size in "48"
    ]
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert run(capsys, *QUICK, "--algorithms", "montgomery").status == 2
