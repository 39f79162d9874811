"""The facts that follow from a command. One that cannot be obeyed raises a UserError, which says why."""

from shutbox.core.errors import MatchInPlayError, UserError
from shutbox.core.facts import league as facts
from shutbox.core.facts.league import LeagueFact
from shutbox.core.language import _
from shutbox.core.values import replace
from shutbox.games.shut.play.table import Table
from shutbox.league import commands
from shutbox.league.cup import MAX_ENTRANTS, Cup, Tie, with_byes
from shutbox.league.roster import checked
from shutbox.league.state import League
from shutbox.rules.seats import is_name, same_name, seat_guests, tidied

LONGEST_TITLE, LONGEST_REASON = 40, 200


def decide(league: League, table: Table, command: commands.Command) -> list[LeagueFact]:
    match command:
        case commands.RosterCommand():
            return _roster(league, table, command)
        case commands.BeginSeason(name):
            if league.season:
                raise UserError(_("{name} is still running. End it first.").format(name=league.season.name))
            name = _text(name, _("The season needs a name."), LONGEST_TITLE)
            return [facts.SeasonBegun(max(league.seasons, default=0) + 1, name, table.setup.as_agreed())]
        case commands.EndSeason(number) if league.season and league.season.number == number:
            return [facts.SeasonEnded(number)]
        case commands.DrawCup():
            return [_draw(league, table, command)]
        case commands.CupCommand(number):
            return [_in_cup(league, table, _latest_cup(league, number), command)]
        case commands.VoidMatch():
            return _void(league, table, command)
    return []


def _roster(league: League, table: Table, command: commands.RosterCommand) -> list[LeagueFact]:
    roster = league.roster
    match command:
        case commands.AddPlayers(names) if new := roster.new_among(names):
            return [facts.PlayersAdded(new)]
        case commands.RemovePlayer(name) if name in roster:
            if league.cup and league.cup.is_still_in(roster.find(name)):
                raise UserError(_("{name} is still in the cup. Give a walkover first.").format(name=name))
            return [facts.PlayerRemoved(roster.find(name))]
        case commands.RenamePlayer(name, to):
            name, to = roster.find(name), checked(to)
            if roster.look_alike(to) not in (None, name):
                raise UserError(
                    _("{name} is on the roster already. If they are one person, merge them.").format(
                        name=roster.look_alike(to)
                    )
                )
            if to.casefold() in roster.removed:
                raise UserError(
                    _(
                        "{to} was removed, and still has results. Add an initial, or add them and merge."
                    ).format(to=to)
                )
            return [_renaming(league, table, name, to)]
        case commands.MergePlayers(name, into) if not same_name(name, into):
            return [_renaming(league, table, roster.find(name), roster.find(into))]
    return []


def _renaming(league: League, table: Table, name: str, to: str) -> LeagueFact:
    for player in table.terms.players if table.in_play else ():
        if same_name(player.name, name) or same_name(player.name, to):
            raise UserError(_("{name} is playing now. Try again after this match.").format(name=player.name))
    cup = league.cup
    if cup and cup.is_running and cup.has(name) and cup.has(to) and not same_name(name, to):
        raise UserError(
            _("{name} and {to} are both in {other}. Merge them when it is over.").format(
                name=name, to=to, other=cup.name
            )
        )
    return facts.PlayerRenamed(name, to)


def _draw(league: League, table: Table, command: commands.DrawCup) -> LeagueFact:
    if league.cup and league.cup.is_running:
        raise UserError(_("{name} is still running. Finish it, or call it off.").format(name=league.cup.name))
    _between_matches(table)
    players = list(dict.fromkeys(map(league.roster.find, command.players)))
    if not 2 <= len(players) <= MAX_ENTRANTS:
        raise UserError(
            _("A cup is for 2 to {most_entrants} players, and you have picked {count}.").format(
                most_entrants=MAX_ENTRANTS, count=len(players)
            )
        )
    pair = replace(table.terms, seats=seat_guests(players[:2], table.terms.rows), opponent="off")
    pair.check(table.rules)
    name = _text(command.name, _("The cup needs a name."), LONGEST_TITLE)
    return facts.CupDrawn(max(league.cups, default=0) + 1, name, table.setup.as_agreed(), with_byes(players))


def _in_cup(league: League, table: Table, cup: Cup, command: commands.CupCommand) -> LeagueFact:
    match command:
        case commands.GiveWalkover(_, number, winner):
            tie = next((tie for tie in cup.ready if tie.number == number and winner in tie.players), None)
            if not tie:
                raise UserError(_("That tie is not waiting to be played. Someone may just have changed it."))
            _not_being_played(league, table, tie)
            return facts.TieWon(cup.number, number, winner, walkover=True)
        case commands.UndoWalkover(_, number):
            if not any(tie.walkover and tie.number == number for tie in cup.ties):
                raise UserError(_("That tie is no walkover. Someone may just have changed it."))
            return _reopening(league, table, cup, number)
        case commands.PauseCup(_, paused):
            return facts.CupPaused(cup.number, paused)
    if not cup.is_running:
        raise UserError(_("{name} is over already.").format(name=cup.name))
    return facts.CupCalledOff(cup.number)


def _void(league: League, table: Table, command: commands.VoidMatch) -> list[LeagueFact]:
    void = replace(command.void, reason=_text(command.void.reason, _("Give a reason."), LONGEST_REASON))
    if void.match in league.voided:
        raise UserError(_("That match is void already."))
    if void.refund:
        _between_matches(table)
        if sum(void.refund.values()) > table.chips.pool:
            raise UserError(_("Its stakes have since been won in a later match. Void that one first."))
    if not (command.decided and league.cup and league.cup.number == command.decided[0]):
        return [void]  # an earlier cup's bracket stays as it was
    return [void, _reopening(league, table, league.cup, command.decided[1])]


def _reopening(league: League, table: Table, cup: Cup, tie: int) -> LeagueFact:
    if later := cup.after(tie):
        if later.winner:
            raise UserError(_("Its winner's next tie has been decided. Void or undo that first."))
        _not_being_played(league, table, later)
    return facts.TieReopened(cup.number, tie)


def _latest_cup(league: League, number: int) -> Cup:
    if not league.cup or league.cup.number != number:
        raise UserError(_("A later cup has been drawn, so that one can no longer be changed."))
    return league.cup


def _not_being_played(league: League, table: Table, tie: Tie) -> None:
    if table.in_play and league.latest_tie == tie:
        raise UserError(
            _(
                "{players} and {other} are playing now. If one has gone, use Skip player on the box. "
                "Or end their match, and void it to give the stakes back."
            ).format(players=tie.players[0], other=tie.players[1])
        )


def _between_matches(table: Table) -> None:
    if table.in_play:
        raise MatchInPlayError


def _text(typed: str, cure: str, longest: int) -> str:
    if not is_name(text := tidied(typed), longest):
        raise UserError(cure + " " + _("It may have 1 to {count} characters.").format(count=longest))
    return text
