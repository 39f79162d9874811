"""Lets the host put a cup, a season or a replay on the television."""

from typing import Literal

from msgspec import Struct

from shutbox.web.context import Ask, RequestContext
from shutbox.web.guards import Id


class Showing(Struct, frozen=True):
    """What the television shows in place of the game. An empty view stands for the game itself."""

    view: Literal["", "cup", "season", "replay"] = ""
    match: Id = 0
    turn: Id = 0
    step: Id = 0


class Television:
    """Keeps the host's choice of view until play goes on or the league changes."""

    def __init__(self, context: RequestContext) -> None:
        self._context = context
        self._showing, self._shown_at = Showing(), self._progress

    @property
    def showing(self) -> Showing:
        """What the television should show now."""
        if self._progress != self._shown_at:
            self._showing = Showing()
        return self._showing

    async def show(self, showing: Showing, ask: Ask) -> None:
        """Changes the view. It sends the box no command, because nothing is stored."""
        self._showing, self._shown_at = showing, self._progress

    @property
    def _progress(self) -> object:
        status = self._context.status
        return status.league_game.progress, status.league
