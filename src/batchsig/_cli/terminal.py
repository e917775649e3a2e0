"""Safe text, errors and progress for whoever is watching."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import TypeAlias

import click

# Takes the fraction that is done, if that is known, and a few words.
ShowProgress: TypeAlias = Callable[[float | None, str], None]

_ARGUMENT = re.compile(
    r"\b(algorithm|backend|hash|insecure|low_s|policy|randomizer(?:_bits)?|signature_format"
    r"""|sub_batch)=('[^']*'|"[^"]*"|\w+)"""
)


def printable(text: str) -> str:
    """Escape whatever a terminal might obey: control codes, and marks that reorder text."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


@lru_cache(maxsize=256)
def as_flags(text: str) -> str:
    """Reword the library's `low_s=True` and `hash='sha256'` as the command spells them."""

    def flag(match: re.Match[str]) -> str:
        name, value = match[1].replace("_", "-"), match[2].strip("'")
        return f"--{name}" if value == "True" else f"--{name} {value}"

    return _ARGUMENT.sub(flag, text)


class Failure(click.ClickException):
    """Ends the command with a message and status 2."""

    def __init__(self, message: object) -> None:
        super().__init__(printable(str(message).strip()))


def note(text: str) -> None:
    print(f"Note: {printable(text)}", file=sys.stderr)


@contextmanager
def progress() -> Iterator[ShowProgress]:
    """Draw a bar on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda _fraction, _words: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    with Progress(
        BarColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),  # Output goes above the bar, or to its own file.
        refresh_per_second=4,
    ) as bar:
        task = bar.add_task("", total=None)

        def show(fraction: float | None, words: str) -> None:
            total = None if fraction is None else 1
            bar.update(task, total=total, completed=fraction, description=words)

        yield show
