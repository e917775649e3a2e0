"""`bench.sweep` and `batchsig bench`. Nothing here depends on how long anything takes."""

import csv
import io
import json

import pytest
from support.command import run

from batchsig.bench import _plot, _sweep, sweep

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


@pytest.mark.parametrize(
    "lists", [{"sub_batches": [2, 4]}, {"randomizers": ["numeric", "ladder"], "sub_batches": [2]}]
)
def test_a_baseline_is_measured_once_and_drawn(lists):
    turns = []
    rows = sweep(
        ["P-256"],
        algorithms=["individual", "SP"],
        sizes=[8],
        rounds=1,
        **lists,
        progress=lambda *counts: turns.append(counts),
    )
    assert [(r["algorithm"], r["error"]) for r in rows] == [
        ("individual", None),
        *[("SP", None)] * 2,
    ]
    assert turns[-1] == (3, 3)
    (axes,) = _plot.draw(rows).axes
    labels = [line.get_label() for line in axes.lines] + [
        t.get_text() for t in axes.get_yticklabels()
    ]
    assert "individual" in labels


def test_formats_and_policies_are_shown_and_can_be_swept(capsys):
    def rules(scheme, algorithms, **lists):
        rows = sweep([scheme], algorithms=algorithms, sizes=[4], rounds=1, **lists)
        return [(r["signature_format"], r["policy"]) for r in rows if not r["error"]]

    der, recoverable = ("der", "standard"), ("recoverable", "standard")
    assert rules("P-256", ["auto", "N'"]) == [der, recoverable]
    both = {"signature_formats": [None, "der", "recoverable"]}
    assert rules("P-256", ["auto", "N'"], **both) == [der, recoverable, recoverable]
    assert rules("P-256", ["SP"], **both) == [der, ("recoverable", "sign-blind")]
    assert rules("Ed25519", ["auto", "SP"], policies=["zip215", "sign-blind"]) == [
        (None, "zip215"),
        (None, "sign-blind"),
        (None, "sign-blind"),
    ]

    lines = run(capsys, *QUICK, "--algorithms", "auto,Np").out.splitlines()
    assert [line.split()[4:6] for line in lines[1:3]] == [list(der), list(recoverable)]
    swept = run(
        capsys, *QUICK, "--signature-formats", "auto,raw", "--policies", "standard", "--json"
    )
    assert [row["signature_format"] for row in json.loads(swept.out)["results"]] == [
        "der",
        "raw",
    ] * 2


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
