"""Makes ids for players and boxes."""

import os


def new_id() -> str:
    """Returns 64 random bits in hexadecimal, so that two boxes are very unlikely to choose the same id."""
    return os.urandom(8).hex()
