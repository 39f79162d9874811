"""The base of every command. Nothing that is stored changes in any other way."""

from msgspec import Struct


class Command(Struct, frozen=True):
    """A request to change something. Each game, the league and the box has its own family of these."""
