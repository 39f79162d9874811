"""Turns the facts, the flips and the description of the moment into events."""

from collections.abc import Callable, Iterable, Iterator, Sequence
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
    """Remembers what it has said. It starts from the present, so that a restart repeats nothing.

    Call it while the language is English, so that guests have the names that the records give them.
    """

    def __init__(self, run: str, game: Game, rows: Rows, name_of: Callable[[PlayerId], str]) -> None:
        self._ids, self._name_of = (f"{run}-{number}" for number in count(1)), name_of
        self._game, self._moment, self._rows = game, game.description, list(rows)
        roller = self._moment.dice_of if self._moment.score is not None else None
        self._in_turn = self._id_of(roller or self._moment.actor) if game.in_play else None
        self._fouling: list[PlayerId] = []
        self._faults: dict[str, str] = {}

    @property
    def summary(self) -> Summary:
        moment, game = self._moment, self._game
        score = moment.last.score if moment.last and moment.score is None else moment.score
        player = moment.last.player if moment.last and moment.is_over else moment.actor
        return Summary(
            game.id, game.in_play, player, score, moment.leader, moment.winners, sorted(self._faults)
        )

    def tell(
        self, happened: Iterable[Flipped | common.Fact], game: Game, faults: Sequence[Health]
    ) -> Iterator[PublishedEvent]:
        self._game, self._moment = game, game.description
        for each in happened:
            if isinstance(each, Flipped):
                yield from self._flips(each)
            else:
                yield from self._cleared_fouls()
                yield from self._of_the_match(each)
                yield from self._of_play(each)
        yield from self._cleared_fouls()
        if game.in_play and not self._in_turn:
            yield from self._turn_of(self._id_of(self._moment.actor))
        yield from self._changed_faults({fault.part: fault.title for fault in faults})

    def _made(self, kind: type[PublishedEvent], *fields: Any) -> PublishedEvent:
        return kind(*fields, id=next(self._ids), game=self._game.id)  # type: ignore[arg-type]

    def _flips(self, flipped: Flipped) -> Iterator[PublishedEvent]:
        before, self._rows[flipped.row - 1] = self._rows[flipped.row - 1], flipped.standing
        for tile in sorted(before ^ flipped.standing):
            yield self._made(events.Flip, flipped.row, tile, tile in before)

    def _id_of(self, name: str) -> PlayerId:
        return next((line.id for line in self._moment.standings if line.name == name), name)

    def _turn_of(self, player: PlayerId) -> Iterator[PublishedEvent]:
        if player != self._in_turn:
            self._in_turn = player
            yield self._made(events.TurnStarted, self._name_of(player))

    def _cleared_fouls(self) -> Iterator[PublishedEvent]:
        for player in [player for player in self._fouling if player not in self._moment.fouling]:
            self._fouling.remove(player)
            yield self._made(events.FoulCleared, self._name_of(player))

    def _changed_faults(self, faults: dict[str, str]) -> Iterator[PublishedEvent]:
        before, self._faults = self._faults, faults
        yield from (self._made(events.FaultCleared, part) for part in before if part not in faults)
        yield from (self._made(events.Fault, *fault) for fault in faults.items() if fault[0] not in before)

    def _of_the_match(self, fact: common.Fact) -> Iterator[PublishedEvent]:
        name = self._name_of
        match fact:
            case common.MatchBegun(players):
                yield self._made(events.MatchStarted, [*map(name, players)])
            case shut.Scored(player, score, ending):
                yield from [self._made(events.BoxShut, name(player))] if ending == "shut box" else ()
                yield self._made(events.TurnEnded, name(player), score, ending)
                yield from self._highlight(self._moment, name(player))
            case liars.DieLost(player, ending):
                yield self._made(events.Call, name(fact.caller), fact.call, name(fact.bidder), fact.count)
                left = next((line.score for line in self._moment.standings if line.id == player), 0)
                yield self._made(events.TurnEnded, name(player), left, ending)
            case common.Skipped(player):
                yield self._made(events.PlayerSkipped, name(player))
            case common.MatchEnded(winners):
                yield self._made(events.MatchEnded, [*map(name, winners)])
            case common.Forfeited() | common.Abandoned():
                blamed = name(fact.player) if isinstance(fact, common.Forfeited) else None
                yield self._made(events.MatchAbandoned, blamed)
            case _:
                return
        self._in_turn = None

    def _highlight(self, moment: Description, player: str) -> Iterator[PublishedEvent]:
        if moment.last and moment.last.player == player:
            if moment.highlight == "new_leader":
                yield self._made(events.NewLeader, moment.leader or player)
            elif moment.highlight == "near_miss":
                yield self._made(events.NearMiss, player)

    def _of_play(self, fact: common.Fact) -> Iterator[PublishedEvent]:
        name = self._name_of
        match fact:
            case shut.Rolled(player, dice, by):
                yield from self._turn_of(player)
                yield self._made(events.Roll, name(player), dice, by)
            case shut.RollRefused(player, _, reason):
                yield self._made(events.RollRefused, name(player), reason)
            case shut.Moved(player, tiles):
                yield self._made(events.Move, name(player), tiles)
            case shut.Fouled(player, lift, to_shut):
                self._fouling.append(player)
                yield self._made(events.Foul, name(player), lift, to_shut)
            case shut.DieStrayed(player):
                yield from self._turn_of(player)
                yield self._made(events.StrayDie, name(player))
            case shut.RollCorrected(player, was, dice, reopens_turn):
                yield self._made(events.Correction, reopens_turn, name(player), was, dice)
            case liars.BidMade(player, how_many, face):
                yield self._made(events.Bid, name(player), how_many, face)
                self._in_turn = None
            case liars.TakenBack(reopens_turn):
                yield self._made(events.Correction, reopens_turn)
                self._in_turn = None
            case league.MatchVoided(match, reason):
                yield self._made(events.Void, match, reason)
