"""Measures verification over combinations of settings."""

from batchsig.bench._plot import plot
from batchsig.bench._sweep import sweep

__all__ = ["plot", "sweep"]
