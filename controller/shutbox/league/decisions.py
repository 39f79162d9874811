"""Decides which facts follow from a league command. A refusal is a UserError that gives the reason."""

from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from shutbox.core.errors import MatchInPlayError, OutOfDateError, UserError
from shutbox.core.facts import league as facts
from shutbox.core.facts.league import LeagueFact
from shutbox.core.language import _
from shutbox.core.values import replace
from shutbox.games.game import Game, LeagueGame
from shutbox.league import commands
from shutbox.league.cup import MAX_ENTRANTS, Cup, Tie, with_byes
from shutbox.league.roster import checked
from shutbox.league.state import League
from shutbox.rules.seats import PlayerId, is_name, tidied

LONGEST_TITLE, LONGEST_REASON = 40, 200


class Decisions(Struct, frozen=True):
    """Applies the rules for changing the league to the league and the games as they now stand."""

    league: League
    game: LeagueGame
    games: Sequence[Game]
    new_id: Callable[[], PlayerId]

    def facts_for(self, command: commands.LeagueCommand) -> Iterator[LeagueFact]:
        """Yields the facts that a command produces, or raises a `UserError` that says why it is refused."""
        league = self.league
        match command:
            case commands.AddPlayers(names):
                if not (new := league.roster.ids_for_new(names, self.new_id)):
                    raise UserError(_("Everyone on that list is on the roster already."))
                yield from (facts.PlayersNamed(new), facts.PlayersAdded(list(new)))
            case commands.PlayerCommand(player):
                yield from self._about_player(league.roster.member(player), command)
            case commands.BeginSeason(name):
                if league.season:
                    raise UserError(
                        _("{name} is still running. End it first.").format(name=league.season.name)
                    )
                name = _text(name, _("The season needs a name."), LONGEST_TITLE)
                yield facts.SeasonBegun(max(league.seasons, default=0) + 1, name, self.game.agreed_rules)
            case commands.EndSeason(number) if league.season and league.season.number == number:
                yield facts.SeasonEnded(number)
            case commands.DrawCup():
                yield self._draw(command)
            case commands.CupCommand(number):
                if not league.cup or league.cup.number != number:
                    raise UserError(_("A later cup has been drawn, so that one can no longer be changed."))
                yield self._in_cup(league.cup, command)
            case commands.VoidMatch():
                yield from self._void(command)
            case _:
                raise OutOfDateError

    def _about_player(self, player: PlayerId, command: commands.PlayerCommand) -> list[LeagueFact]:
        roster, cup, name = self.league.roster, self.league.cup, command.player.name
        match command:
            case commands.RenamePlayer(_seen, to):
                former = self.new_id()
                named = facts.PlayersNamed({former: name, player: self._free_name(player, checked(to))})
                return [named, facts.PlayerMerged(former, player)]
            case commands.MergePlayers(_seen, other):
                if (into := roster.member(other)) == player:
                    raise OutOfDateError
                for playing in (each for game in self.games if game.in_play for each in game.players):
                    if playing.id in (player, into):
                        raise UserError(
                            _("{name} is playing now. Try again after this match.").format(name=playing.name)
                        )
                if cup and cup.is_running and player in cup.draw and into in cup.draw:
                    raise UserError(
                        _("{name} and {to} are both in {other}. Merge them when it is over.").format(
                            name=name, to=other.name, other=cup.name
                        )
                    )
                return [facts.PlayerMerged(player, into)]
        if cup and cup.is_still_in(player):
            raise UserError(_("{name} is still in the cup. Give a walkover first.").format(name=name))
        return [facts.PlayerRemoved(player)]

    def _free_name(self, player: PlayerId, name: str) -> str:
        """Returns the name, if the player may take it."""
        roster = self.league.roster
        if name == roster.name_of(player):
            raise UserError(_("That is their name already."))
        if (member := roster.look_alike(name)) and member.id != player:
            raise UserError(
                _("{name} is on the roster already. If they are one person, merge them.").format(
                    name=member.name
                )
            )
        if (known := roster.called(name)) and known.id != player:
            raise UserError(
                _("{name} was removed, or has been a guest. Add an initial, or add them and merge.").format(
                    name=name
                )
            )
        return name

    def _draw(self, command: commands.DrawCup) -> LeagueFact:
        league = self.league
        if league.cup and league.cup.is_running:
            raise UserError(
                _("{name} is still running. Finish it, or call it off.").format(name=league.cup.name)
            )
        if self.game.in_play:
            raise MatchInPlayError
        players = list(dict.fromkeys(map(league.roster.member, command.players)))
        if not 2 <= len(players) <= MAX_ENTRANTS:
            raise UserError(
                _("A cup is for 2 to {most_entrants} players, and you have picked {count}.").format(
                    most_entrants=MAX_ENTRANTS, count=len(players)
                )
            )
        self.game.check_pair()
        name = _text(command.name, _("The cup needs a name."), LONGEST_TITLE)
        return facts.CupDrawn(
            max(league.cups, default=0) + 1, name, self.game.agreed_rules, with_byes(players)
        )

    def _in_cup(self, cup: Cup, command: commands.CupCommand) -> LeagueFact:
        roster = self.league.roster
        match command:
            case commands.GiveWalkover(_cup, number, winner):
                tie = next((tie for tie in cup.ready if tie.number == number and winner in tie.players), None)
                if not tie:
                    raise UserError(
                        _("That cup match is not waiting to be played. Someone may just have changed it.")
                    )
                self._check_not_in_play(tie)
                return facts.TieWon(cup.number, number, winner, walkover=True)
            case commands.UndoWalkover(_cup, number):
                tie = next((tie for tie in cup.ties if tie.walkover and tie.number == number), None)
                if not tie or cup.called_off:
                    raise UserError(_("That cup match is no walkover. Someone may just have changed it."))
                if absent := self.league.absent_from(tie):
                    raise UserError(
                        _("{name} was removed or merged, so that cup match cannot be played.").format(
                            name=roster.name_of(absent)
                        )
                    )
                return self._reopen(cup, number)
            case _ if not cup.is_running:
                raise UserError(_("{name} is over already.").format(name=cup.name))
            case commands.PauseCup(_cup, paused):
                if paused == cup.paused:
                    raise OutOfDateError
                return facts.CupPaused(cup.number, paused)
        return facts.CupCalledOff(cup.number)

    def _void(self, command: commands.VoidMatch) -> Iterator[LeagueFact]:
        void = replace(command.void, reason=_text(command.void.reason, _("Give a reason."), LONGEST_REASON))
        if void.match in self.league.voided:
            raise UserError(_("That match is void already."))
        if void.refund and self.game.in_play:
            raise MatchInPlayError
        if sum(void.refund.values()) > self.game.pool:
            raise UserError(_("Its stakes have since been won in a later match. Void that one first."))
        yield void
        if not (command.decided and (cup := self.league.cups.get(command.decided[0]))):
            return
        if cup is self.league.cup and not cup.called_off:
            yield self._reopen(cup, command.decided[1])
            return
        # This cup will not be played on, so it is left with no winner. Walkovers that followed go too.
        tie = cup.ties[command.decided[1]]
        while (later := cup.after(tie.number)) and later.walkover:
            yield facts.TieReopened(cup.number, tie.number)
            tie = later
        yield from (self._reopen(cup, tie.number), facts.CupCalledOff(cup.number))

    def _reopen(self, cup: Cup, tie: int) -> LeagueFact:
        if later := cup.after(tie):
            if later.winner:
                raise UserError(_("Its winner's next cup match has been decided. Void or undo that first."))
            if cup is self.league.cup:
                self._check_not_in_play(later)
        return facts.TieReopened(cup.number, tie)

    def _check_not_in_play(self, tie: Tie) -> None:
        if self.game.in_play and self.league.latest_tie == tie:
            one, other = (player.name for player in self.game.players)
            raise UserError(
                _(
                    "{players} and {other} are playing now. If one has gone, use Skip player on the box. "
                    "Or end their match, and void it to give the stakes back."
                ).format(players=one, other=other)
            )


def _text(typed: str, cure: str, longest: int) -> str:
    if not is_name(text := tidied(typed), longest):
        raise UserError(cure + " " + _("It may have 1 to {count} characters.").format(count=longest))
    return text
