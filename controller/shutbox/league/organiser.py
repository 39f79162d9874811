"""Joins the league to the games."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from shutbox.core.events import Millis
from shutbox.core.facts.common import Fact, MatchBegun, MatchEnded
from shutbox.core.facts.league import CupDrawn, MatchVoided, PlayerMerged, PlayersNamed, TieReopened, TieWon
from shutbox.core.facts.shut import RollCorrected
from shutbox.core.values import replace
from shutbox.display.activity import Effect, Effects
from shutbox.games.game import Game, LeagueGame
from shutbox.games.league_news import Call, LeagueNews, MakeResultFinal, Refund
from shutbox.league.commands import LeagueCommand
from shutbox.league.cup import Tie
from shutbox.league.state import League
from shutbox.rules.seats import Player, PlayerId


class Organiser:
    """Identifies the players, marks each match with what it counts for, and calls the cup's matches."""

    def __init__(
        self, league: League, game: LeagueGame, games: Sequence[Game], new_id: Callable[[], PlayerId]
    ) -> None:
        self.league, self._game, self._games, self._new_id = league, game, games, new_id

    def decide(self, command: LeagueCommand, now: Millis) -> Effects:
        """Raises a UserError if the command is refused. Nothing changes until the effects are iterated."""
        from shutbox.league.decisions import Decisions  # only a paired phone needs it

        decisions = Decisions(self.league, self._game, self._games, self._new_id)
        return self.adopt(list(decisions.facts_for(command)), now)

    def adopt(self, facts: Iterable[Fact], now: Millis) -> Effects:
        """Applies league facts, and brings the games into line with the league."""
        for fact in facts:
            yield self.note(fact)
            if isinstance(fact, MatchVoided):
                chips = {self.league.roster.player(id): count for id, count in fact.refund.items()}
                yield from self._game.decide(Refund(chips), now)
            elif isinstance(fact, TieWon | CupDrawn):
                yield from self._game.decide(MakeResultFinal(), now)
        for game in self._games:
            yield from self._identify(game)
        yield from self._follow_the_cup(now)

    def imported(self, facts: Iterable[Fact], now: Millis) -> Effects:
        """Takes in players whom another process has stored. One whom the box has just named too is merged."""
        before, merges = self.league.roster, list[Fact]()
        for fact in map(self.note, facts):
            for id, name in fact.names.items() if isinstance(fact, PlayersNamed) else ():
                merges += (
                    [PlayerMerged(id, known.id)] if (known := before.called(name)) and known.id != id else []
                )
        return self.adopt(merges, now)

    def follow(self, game: Game, effects: Iterable[Effect], now: Millis) -> Effects:
        """Passes on a game's effects, together with whatever they mean for the league."""
        before = self.league
        for effect in effects:
            if isinstance(effect, MatchBegun):
                yield self.note(self._marked(effect) if game is self._game else effect)
            else:
                yield effect
                yield from map(self.note, self._for_the_cup(effect) if game is self._game else ())
        if any(not each.is_identified or each.id in self.league.roster.merged for each in game.players):
            yield from self._identify(game)
        if self.league is not before:
            yield from self._follow_the_cup(now)

    def note(self, fact: Fact) -> Fact:
        self.league = self.league.after(fact)
        return fact

    def _identify(self, game: Game) -> Effects:
        """Gives an id to each player who was seated by name, and everyone their present name."""
        named: list[Fact] = []
        playing = game.players if game.in_play else ()

        def current(player: Player) -> Player:
            roster = self.league.roster
            if player.is_identified:  # an earlier release let two players be merged in the middle of a match
                return roster.as_recorded(player.id) if player in playing else roster.player(player.id)
            known = roster.called(player.name)
            if known and (known.id in roster.member_ids or known.name == player.name):
                return known
            player = Player(known.id if known else self._new_id(), player.name)
            named.append(self.note(PlayersNamed({player.id: player.name})))
            return player

        game.replace_players(current)
        if not all(player.is_identified for player in game.players):  # a guest has taken an empty seat
            game.replace_players(current)
        yield from named

    @property
    def _called(self) -> Tie | None:
        cup = self.league.cup
        return cup.ready[0] if cup and cup.ready and not cup.paused else None

    def _marked(self, match: MatchBegun) -> MatchBegun:
        league, tie = self.league, self._called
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

    def _follow_the_cup(self, now: Millis) -> Effects:
        """Gives a walkover wherever a player is absent, and otherwise tells the game which pair is next."""
        league, cup, roster = self.league, self.league.cup, self.league.roster
        for tie in cup.ready if cup else ():
            is_in_play = self._game.in_play and league.latest_tie == tie
            if cup and (absent := league.absent_from(tie)) and not is_in_play:
                winner = next((id for id in tie.players if id and id != absent), absent)
                yield from self.adopt([TieWon(cup.number, tie.number, winner, walkover=True)], now)
                return
        called, latest, match = self._called, league.latest_tie, league.latest_match
        news = LeagueNews(
            Call(called.left, tuple(roster.player(id) for id in called.players if id), cup.rules)
            if cup and called
            else None,
            roster.name_of(cup.winner) if cup and cup.winner and latest and latest.left == 2 else None,
            bool(match and (match.cup or match.season)),
        )
        yield from self._game.decide(news, now)
