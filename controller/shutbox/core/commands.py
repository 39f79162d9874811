"""What somebody asks of the box. Nothing that is kept changes in any other way."""

from msgspec import Struct


class Command(Struct, frozen=True):
    """Each game has a family of these, and so has the shell."""
