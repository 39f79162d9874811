"""Joins the league to the game: it marks each match with what it counts for, and calls the cup's ties."""

from collections.abc import Callable, Iterable, Iterator

from shutbox.core.commands import Command
from shutbox.core.events import Millis
from shutbox.core.facts.common import Fact, MatchBegun, MatchEnded
from shutbox.core.facts.league import CupDrawn, MatchVoided, PlayerRenamed, TieReopened, TieWon
from shutbox.core.facts.shut import RollCorrected
from shutbox.core.values import replace
from shutbox.display.activity import Effect, Effects
from shutbox.games.shut.game import ShutTheBox
from shutbox.games.shut.play.commands import Amend, MakeRollFinal, NoteLeague
from shutbox.games.shut.play.state import Call, LeagueNews
from shutbox.league import commands, decisions
from shutbox.league.cup import Tie
from shutbox.league.state import League


class Organiser:
    """Its one mutable value is `league`, which is replaced whole, so that any thread may read it."""

    def __init__(self, league: League, game: ShutTheBox, date: Callable[[], str | None], now: Millis) -> None:
        self.league, self._game, self._date = league, game, date
        list(self._tell_the_game(now))

    def takes(self, command: Command) -> bool:
        return isinstance(command, commands.Command)

    def check(self, command: Command) -> None:
        assert isinstance(command, commands.Command)
        decisions.decide(self.league, self._game.state.table, command)

    def submit(self, command: Command, now: Millis) -> Effects:
        assert isinstance(command, commands.Command)
        for fact in decisions.decide(self.league, self._game.state.table, command):
            yield self.note(fact)
            if isinstance(fact, PlayerRenamed | MatchVoided):
                yield from self._game.submit(Amend(fact), now)
            elif isinstance(fact, TieWon | CupDrawn):
                yield from self._game.submit(MakeRollFinal(), now)
        yield from self._tell_the_game(now)

    def follow(self, effects: Iterable[Effect], now: Millis) -> Effects:
        """Passes on a game's effects, with whatever they mean for the league."""
        before = self.league
        for effect in effects:
            if isinstance(effect, MatchBegun):
                yield self.note(self._marked(effect))
            else:
                yield effect
                yield from map(self.note, self._for_the_cup(effect))
        if self.league is not before:
            yield from self._tell_the_game(now)

    def note(self, fact: Fact) -> Fact:
        self.league = self.league.after(fact)
        return fact

    @property
    def _called(self) -> Tie | None:
        cup = self.league.cup
        return cup.ready[0] if cup and cup.ready and not cup.paused else None

    def _marked(self, match: MatchBegun) -> MatchBegun:
        league, tie, match = self.league, self._called, replace(match, date=self._date())
        if "format" not in match.rules:  # Liar's Dice
            return match
        if league.season and league.counts_for_season(match):
            match = replace(match, season=league.season.number)
        is_tie = tie and match.players == list(tie.players)
        return (
            replace(match, cup=league.cup.number, tie=tie.number) if league.cup and tie and is_tie else match
        )

    def _for_the_cup(self, effect: Effect) -> Iterator[Fact]:
        if isinstance(effect, MatchEnded | RollCorrected) and (cup := self.league.cup) and not cup.called_off:
            match effect, self.league.latest_tie:
                case MatchEnded([winner]), Tie(number, winner=None):  # a shared win is played again
                    yield TieWon(cup.number, number, winner, walkover=False)
                case RollCorrected(reopens_turn=True), Tie(number, winner=str(), walkover=False):
                    yield TieReopened(cup.number, number)

    def _tell_the_game(self, now: Millis) -> Effects:
        cup, tie, latest = self.league.cup, self._called, self.league.latest_tie
        call = None
        if cup and tie:
            players = tuple(filter(None, tie.players))
            call = Call(tie.left, players, cup.rules)
        champion = cup.winner if cup and latest and latest.left == 2 else None
        match = self.league.latest_match
        news = LeagueNews(call, champion, bool(match and (match.cup or match.season)))
        if news != self._game.state.league:
            yield from self._game.submit(NoteLeague(news), now)
