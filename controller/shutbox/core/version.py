"""Finds the installed version of shutbox."""

from functools import cache


@cache
def version() -> str:
    from importlib import metadata  # it is slow to import, and the box starts without it

    return metadata.version("shutbox")
