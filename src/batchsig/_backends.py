"""The choice between the compiled core and the Python reference."""

import warnings
from collections.abc import Sequence
from typing import Any

from batchsig._buffers import view_of
from batchsig._curves import Curve
from batchsig._engine import Arithmetic, Engine, Point, Settings

__all__ = [
    "backends",
    "choose_backend",
    "in_place",
    "keccak256",
    "make_arithmetic",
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
            stacklevel=5,
        )
    return available[0]


def make_engine(settings: Settings) -> Engine:
    if settings.backend == "python":
        from batchsig.reference._engine import ReferenceEngine

        return ReferenceEngine(settings)
    return _native.NativeEngine(settings)


def make_arithmetic(curve: Curve, backend: str) -> Arithmetic:
    if backend == "python":
        from batchsig.reference._arithmetic import ReferenceArithmetic

        return ReferenceArithmetic(curve)
    return _native.NativeArithmetic(curve, backend)


def multiply_generator(curve: Curve, scalars: Sequence[int]) -> list[Point]:
    return make_arithmetic(curve, backends()[0]).multiply_generator(scalars)


def in_place(column: object) -> Sequence[Any] | None:
    """Arrow data or a matrix of bytes, as a column that is not copied. None for anything else.

    Raises `TypeError` for Arrow data of another type.
    """
    if _LOAD_ERROR:
        return None
    if hasattr(column, "__arrow_c_array__") or hasattr(column, "__arrow_c_stream__"):
        return _native.Spans.from_arrow(column)
    view = view_of(column)
    if (
        view
        and view.ndim == 2
        and view.nbytes
        and view.strides
        and view.strides[1] == view.itemsize == 1
    ):
        return _native.Spans.from_matrix(view)
    return None
