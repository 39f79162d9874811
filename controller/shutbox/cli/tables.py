"""Formats tables for a terminal."""

from collections.abc import Sequence


def table(headings: Sequence[str], rows: Sequence[Sequence[object]], left: int = 1) -> str:
    """Returns the table as text. The first `left` columns are aligned left, and the rest right."""
    from tabulate import tabulate  # It uses wcwidth to align wide characters.

    aligned = ["left" if place < left else "right" for place in range(len(headings))]
    return tabulate(rows, headings, disable_numparse=True, colalign=aligned if rows else None)
