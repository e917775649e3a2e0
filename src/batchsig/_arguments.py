"""Checks of arguments' types and ranges."""

import math
from collections.abc import Collection
from datetime import timedelta

from batchsig._wording import Option, word


def check_name(argument: str, value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{argument} must be a name in a str, not {type(value).__name__}")
    return value.lower()


def choice(argument: str, value: object, choices: Collection[str]) -> str:
    name = check_name(argument, value)
    if name not in choices:
        raise ValueError(f"{argument} cannot be {value!r}; choose one of {', '.join(choices)}")
    return name


def check_flag(argument: str, value: object) -> None:
    if not isinstance(value, bool):
        raise TypeError(f"{argument} must be True or False, not {value!r}")


def check_integer(argument: str, value: object, *, least: int) -> int:
    if not isinstance(value, int) or isinstance(value, bool):
        raise TypeError(f"{argument} must be an int, not {type(value).__name__}")
    if value < least:
        raise ValueError(f"{argument} must be at least {least}, not {value}")
    return value


def check_seconds(argument: str, value: object) -> float:
    if isinstance(value, timedelta):
        value = value.total_seconds()
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise TypeError(f"{argument} must be a number of seconds, not {type(value).__name__}")
    if not 0 <= value < math.inf:
        raise ValueError(word("{} must be finite and at least 0, not {}", Option(argument), value))
    return float(value)
