"""Joins the league to the games, and keeps each in step with the other."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from shutbox.core.events import Millis
from shutbox.core.facts.common import Fact, MatchBegun, MatchEnded
from shutbox.core.facts.league import CupDrawn, MatchVoided, PlayerMerged, PlayersNamed, TieReopened, TieWon
from shutbox.core.facts.shut import RollCorrected
from shutbox.core.values import replace
from shutbox.display.activity import Effect, Effects
from shutbox.games.game import Game, LeagueGame, when_taken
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
        self.league = league
        self._game = game  # The game that cups and seasons are played in.
        self._games = games
        self._new_id = new_id

    def decide(self, command: LeagueCommand, now: Millis) -> Effects:
        """Returns a command's effects, or raises a UserError. Nothing changes until they are taken."""
        from shutbox.league.decisions import Decisions  # Only a paired phone needs it.

        decisions = Decisions(self.league, self._game, self._games, self._new_id)
        return self.adopt(list(decisions.facts_for(command)), now)

    def adopt(self, facts: Iterable[Fact], now: Millis) -> Effects:
        """Applies league facts and brings the games into line with them, once the effects are taken."""
        return when_taken(partial(self._adopt, facts, now))

    def imported(self, facts: Iterable[Fact], now: Millis) -> Effects:
        """Takes in players whom another process has stored. One whom the box has just named too is merged."""
        roster = self.league.roster
        merges: list[Fact] = []
        for fact in facts:
            self.note(fact)
            if not isinstance(fact, PlayersNamed):
                continue
            for id, name in fact.names.items():
                known = roster.called(name)
                if known and known.id != id:
                    merges.append(PlayerMerged(id, known.id))
        return self.adopt(merges, now)

    def follow(self, game: Game, effects: Iterable[Effect], now: Millis) -> Effects:
        """Returns a game's effects and the league's own. Nothing changes until they are taken."""
        return when_taken(partial(self._follow, game, effects, now))

    def note(self, fact: Fact) -> Fact:
        """Applies a fact to the league, and returns that fact."""
        self.league = self.league.after(fact)
        return fact

    def _adopt(self, facts: Iterable[Fact], now: Millis) -> list[Effect]:
        effects: list[Effect] = []
        for fact in facts:
            effects.append(self.note(fact))
            if isinstance(fact, MatchVoided):
                chips = {self.league.roster.player(id): count for id, count in fact.refund.items()}
                effects += self._game.decide(Refund(chips), now)
            elif isinstance(fact, TieWon | CupDrawn):
                effects += self._game.decide(MakeResultFinal(), now)
        for game in self._games:
            effects += self._identify(game)
        return effects + self._follow_the_cup(now)

    def _follow(self, game: Game, from_the_game: Iterable[Effect], now: Millis) -> list[Effect]:
        before, is_league_game = self.league, game is self._game
        effects: list[Effect] = []
        for effect in from_the_game:
            if isinstance(effect, MatchBegun):
                effect = self.note(self._marked(effect) if is_league_game else effect)
            effects.append(effect)
            if is_league_game and (cup_fact := self._for_the_cup(effect)):
                effects.append(self.note(cup_fact))
        if any(not each.is_identified or each.id in self.league.roster.merged for each in game.players):
            effects += self._identify(game)
        if self.league is not before:
            effects += self._follow_the_cup(now)
        return effects

    def _identify(self, game: Game) -> list[Fact]:
        """Gives an id to each player who was seated by name, and gives everyone their present name."""
        named: list[Fact] = []
        playing = game.players if game.in_play else ()

        def current(player: Player) -> Player:
            roster = self.league.roster
            if player.is_identified:  # An earlier release let two players be merged in the middle of a match.
                if player in playing:
                    return roster.as_recorded(player.id)
                return roster.player(player.id)
            known = roster.called(player.name)
            if known and (known.id in roster.member_ids or known.name == player.name):
                return known
            player = Player(known.id if known else self._new_id(), player.name)
            named.append(self.note(PlayersNamed({player.id: player.name})))
            return player

        game.replace_players(current)
        if not all(player.is_identified for player in game.players):  # A guest has taken an empty seat.
            game.replace_players(current)
        return named

    @property
    def _called(self) -> Tie | None:
        """The cup match that is to be played next, unless the cup is paused."""
        cup = self.league.cup
        if cup and cup.ready and not cup.paused:
            return cup.ready[0]
        return None

    def _marked(self, match: MatchBegun) -> MatchBegun:
        """Returns the fact with the season and the cup match that it counts for."""
        league, tie = self.league, self._called
        if league.season and league.counts_for_season(match):
            match = replace(match, season=league.season.number)
        if league.cup and tie and match.players == list(tie.players):
            match = replace(match, cup=league.cup.number, tie=tie.number)
        return match

    def _for_the_cup(self, effect: Effect) -> Fact | None:
        """Returns the cup's fact for an effect that decides one of its matches, or that reopens one."""
        if not isinstance(effect, MatchEnded | RollCorrected):
            return None
        cup = self.league.cup
        if not cup or cup.called_off:
            return None
        match effect, self.league.latest_tie:
            case MatchEnded([winner]), Tie(number, winner=None):  # A shared win is played again.
                return TieWon(cup.number, number, winner, walkover=False)
            case RollCorrected(reopens_turn=True), Tie(number, winner=str(), walkover=False):
                return TieReopened(cup.number, number)
        return None

    def _follow_the_cup(self, now: Millis) -> list[Effect]:
        """Gives a walkover wherever a player is absent, and otherwise tells the game which pair is next."""
        if walkover := self._walkover():
            return self._adopt([walkover], now)
        match = self.league.latest_match
        match_counts = bool(match and (match.cup or match.season))
        news = LeagueNews(call=self._call(), champion=self._champion(), match_counts=match_counts)
        return list(self._game.decide(news, now))

    def _walkover(self) -> TieWon | None:
        """Returns the result of the first cup match that cannot be played because a player is absent."""
        league, cup = self.league, self.league.cup
        if not cup:
            return None
        for tie in cup.ready:
            absent = league.absent_from(tie)
            is_in_play = self._game.in_play and league.latest_tie == tie
            if absent and not is_in_play:
                winner = next((id for id in tie.players if id and id != absent), absent)
                return TieWon(cup.number, tie.number, winner, walkover=True)
        return None

    def _call(self) -> Call | None:
        cup, tie = self.league.cup, self._called
        if not (cup and tie):
            return None
        return Call(tie.left, tuple(self.league.roster.player(id) for id in tie.players if id), cup.rules)

    def _champion(self) -> str | None:
        """Returns the name of the cup's winner, if the latest match was its final."""
        cup, latest = self.league.cup, self.league.latest_tie
        if cup and cup.winner and latest and latest.left == 2:
            return self.league.roster.name_of(cup.winner)
        return None
