"""The choice between the compiled core and the Python reference."""

import warnings
from collections.abc import Sequence

from batchsig._curves import Curve
from batchsig._engine import Engine, Settings

__all__ = [
    "backends",
    "choose_backend",
    "keccak256",
    "make_engine",
    "multiply_generator",
    "plain",
]

try:
    from batchsig import _native
    from batchsig._native import keccak256, plain
except ImportError as error:
    _LOAD_ERROR: str | None = str(error)

    def keccak256(data: bytes) -> bytes:
        from batchsig.reference import _keccak

        return _keccak.keccak256(data)

    def plain(column: object, lengths: tuple[int, ...] = ()) -> bool:
        return isinstance(column, list | tuple) and all(
            type(item) is bytes and (not lengths or len(item) in lengths) for item in column
        )
else:
    _LOAD_ERROR = None


def backends() -> list[str]:
    """The back ends that this machine runs, fastest first. The last is always "python"."""
    return ["python"] if _LOAD_ERROR else [*_native.backends(), "python"]


def choose_backend(name: str) -> str:
    available = backends()
    if name in available:
        return name
    missing = f"batchsig's compiled core cannot be loaded ({_LOAD_ERROR})"
    if name != "auto":
        cause = missing if _LOAD_ERROR else "this machine does not run it"
        raise ValueError(
            f"backend={name!r} is not available: {cause}; choose 'auto' or one of {available}"
        )
    if _LOAD_ERROR:
        warnings.warn(
            f"{missing}, so the far slower Python reference takes over; reinstall batchsig, or "
            "pass backend='python' to choose the reference",
            RuntimeWarning,
            stacklevel=4,
        )
    return available[0]


def make_engine(settings: Settings) -> Engine:
    if settings.backend == "python":
        from batchsig.reference._engine import ReferenceEngine

        return ReferenceEngine(settings)
    return _native.make_engine(settings)


def multiply_generator(curve: Curve, scalars: Sequence[int]) -> list[tuple[int, int]]:
    """The affine point k G for each k in [1, n - 1], in variable time."""
    if _LOAD_ERROR:
        from batchsig.reference import _engine

        return _engine.multiply_generator(curve, scalars)
    return _native.multiply_generator(curve, scalars)
