"""The one way in: a state and a command give the next state, and the facts."""

from shutbox.core.commands import Command
from shutbox.core.errors import UserError
from shutbox.core.events import Millis
from shutbox.core.facts.common import Fact
from shutbox.core.facts.shut import InitialsRemoved, RollRefused, Signed
from shutbox.core.language import _
from shutbox.core.values import replace
from shutbox.games.shut.play import commands, flips, rolls, setting_up, turns
from shutbox.games.shut.play.amendments import amended
from shutbox.games.shut.play.replay_log import Moment, MomentKind
from shutbox.games.shut.play.state import Change, State
from shutbox.games.shut.play.stuck_tiles import StuckTileMonitor, one_tile_wanted

MAX_NAMES_WAITING = 50


def apply(state: State, command: Command, now: Millis) -> tuple[State, list[Fact]]:
    """A command that is out of place changes nothing."""
    change, facts = _obey(setting_up.follow_the_cup(replace(state, now=now)), command), []
    try:
        while True:
            facts.append(next(change))
    except StopIteration as done:
        return setting_up.follow_the_cup(setting_up.follow_the_file(_tidied(done.value, facts))), facts


def check(state: State, command: Command) -> None:
    """Raises an error that says why `apply` would change nothing, for whoever asked from a phone."""
    match command:
        case commands.SetupCommand():
            setting_up.check(state, command)
        case commands.SignScore(turn=turn) | commands.OfferName(turn=turn) if turn not in [
            score.fact for score in state.signable
        ]:
            raise UserError(_("That turn has a name already, or was too long ago."))
        case commands.OfferName() if len(state.names_waiting) >= MAX_NAMES_WAITING:
            raise UserError(_("Too many names are waiting for the host. Sign on the box itself."))
        case commands.ReviewName(turn) if turn not in state.names_waiting:
            raise UserError(_("That name is no longer waiting. Someone may just have dealt with it."))


def _obey(state: State, command: Command) -> Change:
    in_play = state.table.in_play
    person_to_play = in_play and not state.table.is_the_box(state.awaited)
    match command:
        case commands.SensorCommand():
            return flips.obey(state, command)
        case commands.DiceCommand():
            return (yield from rolls.obey(state, command))
        case commands.PassTime():
            return (yield from flips.pass_time((yield from rolls.pass_time(state))))
        case commands.GiveUpTurn() if person_to_play and not state.table.one_roll_each:
            return (yield from turns.give_up(state))
        case commands.SkipPlayer() if person_to_play and len(state.table.current_match.still_in) > 1:
            return (yield from turns.skip(state))
        case commands.Forfeit() if in_play:
            return (yield from turns.forfeit(state))
        case commands.Abandon() if in_play:
            return (yield from turns.abandon(state))
        case commands.ChangeRow(player, row) if any(
            seat.player == player for seat in state.table.terms.people
        ):
            return (yield from turns.change_row(state, player, row))
        case commands.SetupCommand() if not in_play:
            return (yield from setting_up.obey(state, command))
        case commands.WalkOff():
            return (yield from setting_up.after_walk_off(replace(state, stuck=StuckTileMonitor())))
    return (yield from _from_the_records(state, command))


def _from_the_records(state: State, command: Command) -> Change:
    match command:
        case commands.NoteLeaderboard(leaderboard):
            return replace(state, leaderboard=leaderboard)
        case commands.NoteLeague(news):
            return replace(state, league=news)
        case commands.MakeRollFinal() if not state.table.in_play:
            return replace(state, before_roll=None)
        case commands.Amend(fact):
            table = amended(state.table, fact)
            return replace(state, table=table, before_roll=None)
    return (yield from _signing(state, command))


def _signing(state: State, command: Command) -> Change:
    match command:
        case commands.SignScore(initials, turn) if turn or state.may_sign:
            yield Signed(initials, turn)
            return replace(state, leaderboard=state.board.with_turn(turn, name=initials, signed=True))
        case commands.OfferName(name, turn):
            score = next(each.score for each in state.signable if each.fact == turn)
            return replace(state, names_waiting=state.names_waiting | {turn: (name, score)})
        case commands.ReviewName(turn, approved) if turn in state.names_waiting:
            others = {each: waiting for each, waiting in state.names_waiting.items() if each != turn}
            name = state.names_waiting[turn][0]
            outcome = commands.SignScore(name, turn) if approved else commands.RemoveInitials(turn)
            return (yield from _signing(replace(state, names_waiting=others), outcome))
        case commands.RemoveInitials(turn):
            yield InitialsRemoved(turn)
            return replace(state, leaderboard=state.board.with_turn(turn, barred=True))
    return state


def _tidied(state: State, facts: list[Fact]) -> State:
    """What may follow from any command."""
    state = flips.sweep_up(state)
    replay, table = state.replay, state.table
    wanted = one_tile_wanted(table, state.ruling, state.sensors_on(state.ruling.row))
    stuck = state.stuck.watching(wanted, state.now)

    def seen(kind: MomentKind, name: str) -> Moment:
        row = next(seat.row for seat in table.terms.seats if seat.player.name == name)
        return Moment(kind, name, table.last_roll, state.standing_on(row), row=row)

    for fact in facts:
        if table.turn or not isinstance(fact, RollRefused):  # between turns, that is part of neither
            replay = replay.with_fact(fact, seen)
        if isinstance(fact, RollRefused):
            stuck = stuck.after_refused_roll(state.table, state.now)
    return (
        state
        if replay is state.replay and stuck is state.stuck
        else replace(state, replay=replay, stuck=stuck)
    )
