"""Checks for optional dependencies."""

from importlib.util import find_spec

_MODULES = {
    "dask": ("dask", "distributed", "pandas", "pyarrow"),
    "parquet": ("pyarrow",),
    "plot": ("matplotlib",),
}


def require(extra: str, purpose: str) -> None:
    """Raise `ModuleNotFoundError`, with the command that cures it, unless `extra` is installed."""
    for module in _MODULES[extra]:
        if find_spec(module) is None:
            raise ModuleNotFoundError(
                f"{purpose} needs {module}: pip install 'batchsig[{extra}]'", name=module
            )
