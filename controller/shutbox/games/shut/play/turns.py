"""How a move becomes final, and how a turn or a match begins and ends."""

from collections.abc import Iterator

from shutbox.core.facts.common import Abandoned, Fact, Forfeited, MatchBegun, MatchEnded, Skipped
from shutbox.core.facts.shut import Ending, Moved, RollAndMove, RowChanged, Scored
from shutbox.core.values import replace
from shutbox.games.shut.play.state import Change, State
from shutbox.games.shut.play.table import Table
from shutbox.rules.house import Tiles
from shutbox.rules.seats import Player

BETWEEN_TURNS_MS = 2000


def commit(state: State, position: Tiles) -> Change:
    """The move that leaves `position` standing can no longer be changed."""
    table, turn = state.table, state.table.turn
    if turn is None or turn.roll is None:
        return state
    yield Moved(table.player.name, sorted(turn.committed - position))
    state = state.moved_on(table.playing(turn.moved_to(position)))
    if table.one_roll_each:
        return (yield from end(state, "passed"))
    return state if position else (yield from end(state, "shut box"))


def end(state: State, ending: Ending) -> Change:
    table, seat = state.table, state.table.current_match.seat
    if table.one_roll_each:
        is_over = not table.current_turn.committed or table.stalled
        return (yield from _end_together(state)) if is_over else state.moved_on(table.passed(ending))
    competes = seat.played_by == "person" and not seat.start_shut
    yield _scored(table, table.player, ending, table.leaderboard_key if competes else None)
    state = replace(state.moved_on(table.finished(ending)), next_turn_from=state.now + BETWEEN_TURNS_MS)
    yield from _result(state.table)
    return state


def _end_together(state: State) -> Change:
    """These scores are on no leaderboard, since no dead roll ended them."""
    table, finished = state.table, state.table.finished_together()
    assert finished.match
    for turn in finished.match.turns:
        someone_shut = finished.last and not finished.last.score
        ending: Ending = "stalled" if not someone_shut else "beaten" if turn.score else "shut box"
        yield _scored(table, turn.player, ending, None)
    yield from _result(finished)
    return replace(state.rearranged(finished), next_turn_from=state.now + BETWEEN_TURNS_MS)


def _scored(table: Table, player: Player, ending: Ending, leaderboard: str | None) -> Scored:
    turn = table.turn_of(player)
    plays = [RollAndMove(list(play.roll), sorted(play.shut)) for play in turn.plays]
    return Scored(
        player.name, table.rules.score(turn.committed), ending, sorted(turn.committed), plays, leaderboard
    )


def change_row(state: State, player: Player, row: int) -> Change:
    """What has been shut stays shut, so the new row must be made to match."""
    table = state.table.with_seat(replace(state.table.terms.seat_of(player), row=row))
    if not table.setup.is_playable:
        return state
    yield RowChanged(player.name, row)
    return state.rearranged(table).blameless()


def give_up(state: State) -> Change:
    return (yield from end(state.rearranged(state.table.playing(state.table.current_turn)), "given up"))


def skip(state: State) -> Change:
    if state.awaited != state.table.player:  # the move in hand is somebody else's, and stands
        state = yield from commit(state, state.standing)
        if not state.table.in_play:
            return state
    yield Skipped(state.table.player.name)
    state = state.rearranged(state.table.without_player())
    if state.table.in_play and state.table.stalled:
        return (yield from _end_together(state))
    yield from _result(state.table)
    return state


def forfeit(state: State) -> Change:
    table = state.table
    yield Abandoned() if table.is_the_box(table.player) else Forfeited(table.player.name)
    return state.rearranged(state.table.cleared())


def abandon(state: State) -> Change:
    yield Abandoned()
    return state.rearranged(state.table.cleared())


def beginning(table: Table) -> Iterator[Fact]:
    """A match begins with its first roll."""
    if not table.in_play:
        terms = table.terms
        rows = [seat.row for seat in terms.seats]
        handicaps = {seat.player.name: list(seat.start_shut) for seat in terms.seats if seat.start_shut}
        opponent = None if terms.opponent == "off" else terms.opponent
        yield MatchBegun(
            [player.name for player in terms.players],
            table.setup.as_agreed(),
            rows,
            handicaps or None,
            opponent,
        )


def _result(table: Table) -> Iterator[Fact]:
    if table.match and table.match.over:
        yield MatchEnded([winner.name for winner in table.match.winners], table.chips.by_name())
