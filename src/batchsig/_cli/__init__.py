"""The `batchsig` command."""

import io
import os
import sys
import traceback
from typing import NoReturn

import click

import batchsig
from batchsig._cli.bench import bench
from batchsig._cli.info import info
from batchsig._cli.terminal import printable
from batchsig._cli.verify import verify

_TROUBLE = 2  # Python and Click would exit with 1, which here means "a signature is invalid".
_INTERRUPTED = 130
_BROKEN_PIPE = 141


@click.group(
    commands=[verify, info, bench], context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(batchsig.__version__, prog_name="batchsig")
def _command() -> None:
    """Verify ECDSA, Ed25519 and BIP-340 signatures in batches."""


def main(arguments: list[str] | None = None) -> NoReturn:
    """Run the command, and exit with its status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _run(sys.argv[1:] if arguments is None else arguments)
        sys.stdout.flush()
    except click.ClickException as error:
        error.show()
        status = _TROUBLE
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except OSError as error:
        status = _BROKEN_PIPE if isinstance(error, BrokenPipeError) else _TROUBLE
        if status == _TROUBLE:
            click.echo(f"Error: {printable(str(error))}", err=True)
        _drop_unwritable_output()
    except Exception:  # noqa: BLE001
        click.echo("\n".join(map(printable, traceback.format_exc().splitlines())), err=True)
        status = _TROUBLE
    sys.exit(status)


def _run(arguments: list[str]) -> int:
    try:
        with _command.make_context("batchsig", list(arguments)) as context:
            return _command.invoke(context) or 0
    except click.exceptions.Exit as early:  # As after --help.
        return early.exit_code


def _drop_unwritable_output() -> None:
    """Python would try to flush it again at exit, and change the status."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
