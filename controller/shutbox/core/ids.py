"""Ids for players and boxes."""

import os


def new_id() -> str:
    """Returns 64 random bits in hexadecimal, which is enough that no two boxes will ever choose the same."""
    return os.urandom(8).hex()
