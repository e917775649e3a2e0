"""Measures verification over combinations of settings."""

from batchsig.bench._sweep import sweep

__all__ = ["sweep"]
