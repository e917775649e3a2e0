"""`sweep`: the grid of settings, and the timing of each point on it."""

import math
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from itertools import product
from typing import Any, TypeAlias

from batchsig._arguments import check_integer
from batchsig._schemes.algorithms import EQUATIONS, SIGN_BLIND
from batchsig._schemes.options import canonical_algorithm
from batchsig._schemes.table import FORMATS, Scheme, find_scheme
from batchsig._verifiers.verifier import BatchVerifier
from batchsig.testing import Batch, make_batch

Row: TypeAlias = dict[str, Any]

# A row's settings: those of the data, then those of the verifier.
_DATA = ("scheme", "size", "signers", "invalid")
_OF_EQUATIONS = {"randomizer": "auto", "randomizer_bits": None, "sub_batch": None}  # The defaults.
_RULE = ("signature_format", "policy")
_METHOD = ("algorithm", *_OF_EQUATIONS, "backend")
SETTINGS = _DATA + _METHOD + _RULE
_COLUMNS = (
    *_DATA,
    *_METHOD,
    "us_per_signature",
    *_RULE,
    "backend_used",
    "equations",
    "fallbacks",
    "error",
)

_ROUND_SECONDS = 0.02  # A shorter call is timed again and again, to fill each round.


def sweep(
    schemes: Iterable[str],
    *,
    algorithms: Iterable[str] = ("auto",),
    randomizers: Iterable[str] = ("auto",),
    randomizer_bits: Iterable[int | None] = (None,),
    sizes: Iterable[int] = (1024,),
    sub_batches: Iterable[int | None] = (None,),
    signers: Iterable[int | None] = (None,),
    invalid: Iterable[int] = (0,),
    backends: Iterable[str] = ("auto",),
    signature_formats: Iterable[str | None] = (None,),
    policies: Iterable[str | None] = (None,),
    rounds: int = 5,
    progress: Callable[[int, int], object] | None = None,
) -> list[Row]:
    """Time each combination of the settings on one thread, and check every verdict.

    Args:
        schemes, algorithms, randomizers, randomizer_bits, sub_batches, backends: Values for the
            arguments of `BatchVerifier`. An algorithm that checks no equation has no randomizer
            or sub-batch, and is measured once.
        signature_formats, policies: The same. None is the scheme's default, or else what the
            algorithm needs. Each row says which it had.
        sizes: The signatures in a batch.
        signers: The keys in a batch. None gives each signature its own.
        invalid: The spoiled signatures in a batch.
        rounds: Combinations on the same data take this many turns each; the best time counts.
        progress: Called with the turns done and their total, after each.

    Returns:
        A dict for each combination, with its settings and `us_per_signature`. For a combination
        that does not exist that is None, and `error` says why.

    Raises:
        RuntimeError: A verdict was wrong.
    """
    check_integer("rounds", rounds, least=1)
    data = product(
        _names("schemes", schemes),
        _counts("sizes", sizes, least=1),
        _counts("signers", signers, least=1, optional=True),
        _counts("invalid", invalid, least=0),
    )
    methods = list(
        product(
            _names("algorithms", algorithms),
            _names("randomizers", randomizers),
            _counts("randomizer_bits", randomizer_bits, least=1, optional=True),
            _counts("sub_batches", sub_batches, least=1, optional=True),
            _names("backends", backends),
            _names("signature_formats", signature_formats, optional=True),
            _names("policies", policies, optional=True),
        )
    )
    groups = [_distinct(_row(d + m) for m in methods) for d in data]
    done, total = 0, sum(map(len, groups)) * rounds
    for group in groups:
        batch_in = cache(partial(_batch, group[0]))
        trials = [_prepare(row, batch_in) for row in group]
        for trial in trials * rounds:
            if trial:
                trial.take_turn()
            done += 1
            if progress:
                progress(done, total)
    return [row for group in groups for row in group]


def _row(values: tuple[Any, ...]) -> Row:
    """The settings as they will be used, so that combinations which come to the same are equal."""
    row: Row = dict.fromkeys(_COLUMNS) | dict(zip(SETTINGS, values, strict=True))
    with suppress(ValueError):  # Making the verifier reports it.
        scheme = find_scheme(row["scheme"])
        rule = _default_rule(
            scheme, canonical_algorithm(scheme, row["algorithm"]), row["signature_format"]
        )
        row |= {name: rule[name] for name in _RULE if row[name] is None}
    return row | {name: _OF_EQUATIONS[name] for name in without_effect(row)}


def _default_rule(
    scheme: Scheme, algorithm: str, signature_format: str | None
) -> dict[str, str | None]:
    """The scheme's format and policy, or those without which the algorithm does not apply."""
    if signature_format is None:
        needs_r = scheme.signature_format and algorithm == "N'"
        signature_format = "recoverable" if needs_r else scheme.signature_format
    known = FORMATS.get((signature_format or "").lower())
    policy = scheme.policy
    if algorithm in SIGN_BLIND and (known is None or known.names_r):
        policy = "sign-blind"
    elif algorithm == "two-pass" and not scheme.signature_format:
        policy = "openssl"
    return {"signature_format": signature_format, "policy": policy}


def without_effect(row: Row) -> list[str]:
    """The settings that the row's algorithm does not have."""
    try:
        algorithm = canonical_algorithm(find_scheme(row["scheme"]), row["algorithm"])
    except ValueError:
        return []
    return [] if algorithm in ("auto", "two-pass", *EQUATIONS) else list(_OF_EQUATIONS)


def _distinct(rows: Iterable[Row]) -> list[Row]:
    return list({tuple(row.values()): row for row in rows}.values())


@dataclass
class _Trial:
    row: Row
    new_verifier: Callable[[], BatchVerifier]
    batch: Batch

    def take_turn(self) -> None:
        """Each call has a new verifier, so that parsing keys and building their tables count."""
        row, (keys, messages, signatures, expected) = self.row, self.batch
        best = row["us_per_signature"] or math.inf
        deadline = time.perf_counter() + _ROUND_SECONDS
        while True:
            verifier = self.new_verifier()
            start = time.perf_counter()
            result = verifier.verify(keys, messages, signatures)
            end = time.perf_counter()
            if list(result) != expected:
                raise RuntimeError(f"wrong verdicts from {verifier!r} on {_describe_data(row)}")
            best = min(best, (end - start) * 1e6 / len(expected))
            if end >= deadline:
                break
        stats = result.stats
        row.update(
            us_per_signature=best,
            backend_used=stats.backend,
            equations=stats.equations,
            fallbacks=stats.fallbacks,
        )


def _prepare(row: Row, batch_in: Callable[[str | None], Batch]) -> _Trial | None:
    """The row's trial, or None after noting in the row why there can be none."""
    try:
        return _trial(row, batch_in)
    except ValueError as error:
        row["error"] = str(error)
        return None


def refusal(row: Row) -> ValueError | None:
    """The exception behind a row's `error`, which keeps apart the options that it names."""
    try:
        _trial(dict(row), partial(_batch, row))
    except ValueError as error:
        return error
    return None


def _trial(row: Row, batch_in: Callable[[str | None], Batch]) -> _Trial:
    options = {name: row[name] for name in _METHOD + _RULE}
    new_verifier = partial(BatchVerifier, row["scheme"], threads=1, insecure=True, **options)
    verifier = new_verifier()
    batch = batch_in(row["signature_format"])
    verifier.verify(*(column[:16] for column in batch[:3]))  # Builds the generator's table.
    return _Trial(row, new_verifier, batch)


def _batch(row: Row, signature_format: str | None) -> Batch:
    if (row["signers"] or 0) > row["size"]:
        raise ValueError(f"signers={row['signers']} is more than the {row['size']} signatures")
    return make_batch(
        row["scheme"],
        row["size"],
        signers=row["signers"],
        invalid=row["invalid"],
        signature_format=signature_format,
    )


def _describe_data(row: Row) -> str:
    return "make_batch({scheme!r}, {size}, signers={signers}, invalid={invalid})".format(**row)


def _values(argument: str, values: Iterable[Any]) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise TypeError(f"{argument} must be a list; pass {argument}=[{values!r}]")
    if not (unique := list(dict.fromkeys(values))):
        raise ValueError(f"{argument} is empty, so there is nothing to measure")
    return unique


def _names(
    argument: str, values: Iterable[str | None], *, optional: bool = False
) -> list[str | None]:
    names = _values(argument, values)
    for name in names:
        if not (isinstance(name, str) or (optional and name is None)):
            raise TypeError(f"each of {argument} must be a str, not {type(name).__name__}")
    return names


def _counts(
    argument: str, values: Iterable[int | None], *, least: int, optional: bool = False
) -> list[int | None]:
    return [
        None if optional and n is None else check_integer(f"each of {argument}", n, least=least)
        for n in _values(argument, values)
    ]
