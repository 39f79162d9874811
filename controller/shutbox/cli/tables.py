"""Columns of text."""

from collections.abc import Sequence


def table(headings: Sequence[str], rows: Sequence[Sequence[object]], left: int = 1) -> str:
    """The first `left` columns are words and the rest are figures."""
    cells = [[str(cell) for cell in row] for row in (headings, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    lines = (
        "  ".join((cell.ljust if n < left else cell.rjust)(widths[n]) for n, cell in enumerate(row))
        for row in cells
    )
    return "\n".join(line.rstrip() for line in lines)
