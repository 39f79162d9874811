"""Turns the facts, the flips and the game's description into events for outside programs."""

from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import Any

from shutbox.core.events import Flipped, Health
from shutbox.core.facts import common, league, liars, shut
from shutbox.games.description import Description
from shutbox.games.game import Game
from shutbox.integrations import events
from shutbox.integrations.events import PublishedEvent, Summary
from shutbox.rules.house import Rows
from shutbox.rules.seats import PlayerId


class Narrator:
    """Makes the events. It starts from the present, so that a restart repeats nothing.

    Call it while the language is English, so that guests have the names that the records give them.
    """

    def __init__(self, run: str, game: Game, rows: Rows, name_of: Callable[[PlayerId], str]) -> None:
        self._run = run
        self._numbers = count(1)
        self._name_of = name_of
        self._game = game
        self._description = game.description
        self._rows = list(rows)
        self._in_turn = self._player_in_turn()  # The player whose turn has been announced.
        self._fouling: list[PlayerId] = []
        self._faults: dict[str, str] = {}
        self._said: list[PublishedEvent] = []  # The events of the present call to `tell`.

    @property
    def summary(self) -> Summary:
        """How the game stands, for a listener that wants the present state and not each event."""
        description, game, last = self._description, self._game, self._description.last
        player, score = description.actor, description.score
        if last and score is None:
            score = last.score
        if last and description.is_over:
            player = last.player
        return Summary(
            game.id,
            game.in_play,
            player,
            score,
            description.leader,
            description.winners,
            sorted(self._faults),
        )

    def tell(
        self, happened: Iterable[Flipped | common.Fact], game: Game, faults: Sequence[Health]
    ) -> list[PublishedEvent]:
        """Returns the events for what has happened since the last call."""
        self._game = game
        self._description = game.description
        self._said = []
        for each in happened:
            if isinstance(each, Flipped):
                self._flips(each)
            else:
                self._cleared_fouls()
                self._of_the_match(each)
                self._of_play(each)
        self._cleared_fouls()
        if game.in_play and not self._in_turn:
            self._turn_of(self._id_of(self._description.actor))
        self._changed_faults({fault.part: fault.title for fault in faults})
        return self._said

    def _say(self, kind: type[PublishedEvent], *fields: Any) -> None:
        id = f"{self._run}-{next(self._numbers)}"
        self._said.append(kind(*fields, id=id, game=self._game.id))  # type: ignore[arg-type]

    def _player_in_turn(self) -> PlayerId | None:
        """Returns whose turn it was when the narrator began, so that it is not announced a second time."""
        description = self._description
        if not self._game.in_play:
            return None
        if description.score is not None and description.dice_of:
            return self._id_of(description.dice_of)
        return self._id_of(description.actor)

    def _flips(self, flipped: Flipped) -> None:
        before = self._rows[flipped.row - 1]
        self._rows[flipped.row - 1] = flipped.standing
        for tile in sorted(before ^ flipped.standing):
            self._say(events.Flip, flipped.row, tile, tile in before)

    def _id_of(self, name: str) -> PlayerId:
        return next((line.id for line in self._description.standings if line.name == name), name)

    def _turn_of(self, player: PlayerId) -> None:
        """Announces a player's turn, unless it has been announced already."""
        if player != self._in_turn:
            self._in_turn = player
            self._say(events.TurnStarted, self._name_of(player))

    def _cleared_fouls(self) -> None:
        for player in [player for player in self._fouling if player not in self._description.fouling]:
            self._fouling.remove(player)
            self._say(events.FoulCleared, self._name_of(player))

    def _changed_faults(self, faults: dict[str, str]) -> None:
        for part in self._faults:
            if part not in faults:
                self._say(events.FaultCleared, part)
        for part, title in faults.items():
            if part not in self._faults:
                self._say(events.Fault, part, title)
        self._faults = faults

    def _of_the_match(self, fact: common.Fact) -> None:
        """Announces a fact that begins or ends a match or a turn."""
        name = self._name_of
        match fact:
            case common.MatchBegun(players):
                self._say(events.MatchStarted, [*map(name, players)])
            case shut.Scored(player, score, ending):
                if ending == "shut box":
                    self._say(events.BoxShut, name(player))
                self._say(events.TurnEnded, name(player), score, ending, fact.has_unknown_rolls)
                self._highlight(self._description, name(player))
            case liars.DieLost(player, ending):
                self._say(events.Call, name(fact.caller), fact.call, name(fact.bidder), fact.count)
                left = next((line.score for line in self._description.standings if line.id == player), 0)
                self._say(events.TurnEnded, name(player), left, ending)
            case common.Skipped(player):
                self._say(events.PlayerSkipped, name(player))
            case common.MatchEnded(winners):
                self._say(events.MatchEnded, [*map(name, winners)])
            case common.Forfeited(player):
                self._say(events.MatchAbandoned, name(player))
            case common.Abandoned():
                self._say(events.MatchAbandoned, None)
            case _:
                return
        self._in_turn = None

    def _highlight(self, description: Description, player: str) -> None:
        if description.last and description.last.player == player:
            if description.highlight == "new_leader":
                self._say(events.NewLeader, description.leader or player)
            elif description.highlight == "near_miss":
                self._say(events.NearMiss, player)

    def _of_play(self, fact: common.Fact) -> None:
        """Announces a fact that happens within a turn, or that amends an earlier one."""
        name = self._name_of
        match fact:
            case shut.Rolled(player, dice, by):
                self._turn_of(player)
                self._say(events.Roll, name(player), dice, by)
            case shut.RollRefused(player, _, reason):
                self._say(events.RollRefused, name(player), reason)
            case shut.Moved(player, tiles):
                self._say(events.Move, name(player), tiles)
            case shut.Fouled(player, lift, to_shut):
                self._fouling.append(player)
                self._say(events.Foul, name(player), lift, to_shut)
            case shut.DieStrayed(player):
                self._turn_of(player)
                self._say(events.StrayDie, name(player))
            case shut.RollCorrected(player, was, dice, reopens_turn):
                self._say(events.Correction, reopens_turn, name(player), was, dice)
            case liars.BidMade(player, how_many, face):
                self._say(events.Bid, name(player), how_many, face)
                self._in_turn = None
            case liars.TakenBack(reopens_turn):
                self._say(events.Correction, reopens_turn)
                self._in_turn = None
            case league.MatchVoided(match, reason):
                self._say(events.Void, match, reason)
