"""A knockout cup. Its matches, or ties, are numbered from 0, round by round, and the last is the final."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct, field

from shutbox.core.values import replace
from shutbox.rules.seats import PlayerId

MAX_ENTRANTS = 64


class Win(Struct, frozen=True):
    """How a cup match was won."""

    side: int  # 0 or 1, so that it outlasts a change of name
    walkover: bool


class Tie(Struct, frozen=True):
    """One match of a cup."""

    number: int
    players: tuple[
        PlayerId | None, PlayerId | None
    ]  # None is a bye, or the winner of a tie that is still to come
    winner: PlayerId | None
    bye: bool
    walkover: bool
    left: int  # how many places there are in its round: 2 in the final

    @property
    def is_ready(self) -> bool:
        return all(self.players) and not self.winner


class Cup(Struct, frozen=True, dict=True):
    """A cup's draw and its results so far."""

    number: int
    name: str
    rules: dict[str, Any]
    draw: tuple[PlayerId | None, ...]
    wins: dict[int, Win] = field(default_factory=dict)  # by tie, in the order that they were won
    paused: bool = False
    called_off: bool = False

    @cached_property
    def ties(self) -> list[Tie]:
        # Each tie takes the next two places, and its winner joins the end of them.
        places, ties = list(self.draw), []
        for number in range(len(self.draw) - 1):
            players, win = (places[2 * number], places[2 * number + 1]), self.wins.get(number)
            bye = 2 * number < len(self.draw) and not all(players)
            places.append(players[0] or players[1] if bye else players[win.side] if win else None)
            left = 1 << (len(self.draw) - 1 - number).bit_length()
            ties.append(Tie(number, players, places[-1], bye, bool(win and win.walkover), left))
        return ties

    @property
    def winner(self) -> PlayerId | None:
        return self.ties[-1].winner

    @property
    def is_running(self) -> bool:
        return not (self.winner or self.called_off)

    @property
    def ready(self) -> list[Tie]:
        """The cup matches that can be played now, in the order in which they will be called."""
        return [tie for tie in self.ties if tie.is_ready] if self.is_running else []

    def after(self, tie: int) -> Tie | None:
        """Returns the cup match that this one's winner goes on to."""
        return self.ties[(len(self.draw) + tie) // 2] if tie < len(self.ties) - 1 else None

    def is_still_in(self, player: PlayerId) -> bool:
        return self.is_running and any(player in tie.players and not tie.winner for tie in self.ties)

    def won(self, tie: int, winner: PlayerId, walkover: bool) -> "Cup":
        players = self.ties[tie].players if 0 <= tie < len(self.ties) else ()
        if winner not in players:  # an earlier fact has been lost
            return self
        return replace(self, wins=self.wins | {tie: Win(players.index(winner), walkover)})

    def reopened(self, tie: int) -> "Cup":
        return replace(self, wins={number: win for number, win in self.wins.items() if number != tie})

    def merged(self, player: PlayerId, into: PlayerId) -> "Cup":
        return replace(self, draw=tuple(into if each == player else each for each in self.draw))


def with_byes(players: Sequence[PlayerId]) -> list[PlayerId | None]:
    """Fills the draw up to a power of two. The byes are spread evenly, so that no two meet."""
    ties = 1 << (len(players) - 1).bit_length() - 1
    byes, waiting = 2 * ties - len(players), iter(players)

    def places() -> Iterator[PlayerId | None]:
        for tie in range(ties):
            yield next(waiting)
            yield None if (tie + 1) * byes // ties > tie * byes // ties else next(waiting)

    return list(places())
