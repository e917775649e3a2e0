"""Runs the `batchsig` command in this process."""

from typing import NamedTuple

import pytest

from batchsig._cli import main


class Run(NamedTuple):
    status: int
    out: str
    err: str


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as stopped:
        main([str(argument) for argument in arguments])
    return Run(stopped.value.code, *capsys.readouterr())
