"""What `batchsig verify` prints, as it goes, so that memory does not grow with the file."""

import json
import sys
from abc import ABC, abstractmethod
from typing import NamedTuple

from batchsig._cli.terminal import printable
from batchsig._rows.judge import Findings
from batchsig._rows.table import Problem


class Step(NamedTuple):
    """The next rows of the input, judged."""

    findings: Findings
    fraction: float | None  # Of the input that is now done, if known.
    file: str | None = None  # If there are several files: the one that holds these rows,
    file_start: int = 0  # and how many of its rows come before them.


class Report(ABC):
    def __init__(self) -> None:
        self.rows = 0
        self.invalid = 0
        self._listed = False  # Whether any row has been printed.

    def add(self, step: Step) -> None:
        entries = []
        for offset, line, problem in step.findings.invalid:
            place: dict[str, int | str] = {"row": self.rows + offset + 1}
            if line is not None:
                place["line"] = line
            if step.file is not None:
                place |= {"file": step.file, "file_row": step.file_start + offset + 1}
            entries.append(self._entry(place, problem))
            self._listed = True
        self.rows += step.findings.rows
        self.invalid += step.findings.rows - sum(step.findings.valid)
        if entries:
            sys.stdout.write("".join(entries))
            sys.stdout.flush()

    @abstractmethod
    def _entry(self, place: dict[str, int | str], problem: Problem) -> str:
        """The output for one invalid row."""

    @abstractmethod
    def finish(self, error: str | None) -> None:
        """Print the totals. `error` is why the rest of the input was not read."""


class TextReport(Report):
    def _entry(self, place: dict[str, int | str], problem: Problem) -> str:
        row = place.get("file_row", place["row"])
        details = [f"{place['file']}, row {row}"] if "file" in place else []
        if place.get("line", row) != row:
            details.append(f"line {place['line']}")
        where = f"row {place['row']}" + (f" ({', '.join(details)})" if details else "")
        return printable(": ".join(filter(None, [where, problem.field, problem.reason]))) + "\n"

    def finish(self, error: str | None) -> None:
        if self.rows:
            rows = f"{self.rows} row{'s' * (self.rows != 1)}"
            totals = f"{rows}: {self.rows - self.invalid} valid, {self.invalid} invalid"
            print(f"stopped after {totals}" if error else totals, flush=True)


class JsonReport(Report):
    """One JSON object, with a line for each invalid row."""

    _OPENING = '{"invalid_rows": ['

    def _entry(self, place: dict[str, int | str], problem: Problem) -> str:
        entry = json.dumps(place | problem._asdict())
        return f"{',' if self._listed else self._OPENING}\n{entry}"

    def finish(self, error: str | None) -> None:
        totals = {
            "rows": self.rows,
            "valid": self.rows - self.invalid,
            "invalid": self.invalid,
            "error": error,
        }
        before = "\n" if self._listed else self._OPENING
        print(f"{before}], {json.dumps(totals).removeprefix('{')}", flush=True)
