"""Signatures in files and tables: readers make chunks of cells, and a `Judge` finds bad rows."""
