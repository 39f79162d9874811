"""Describes the moment in a game of Shut the Box."""

from functools import lru_cache
from itertools import product

from shutbox.core.language import shown_name
from shutbox.core.values import replace
from shutbox.games.description import Description, LastRoll, LastTurn, Line, Prompt
from shutbox.games.shut.play.state import State
from shutbox.games.shut.ui.presentation import Presentation
from shutbox.rules.house import FACES, Rules, Tiles
from shutbox.rules.seats import BOX_ROW, Player
from shutbox.rules.verdict import Verdict

MOST_TILES_FOR_A_LAST_ROLL = 3


def describe(state: State, presentation: Presentation) -> Description:
    table, match, prompt = state.table, state.table.match, _prompt(state, presentation)
    actor = _actor(state, prompt)
    dice, thrower = state.order.roll_on_show
    # Tiles that are down in a foul have not been earned.
    has_moved = actor == table.player and not (state.ruling.lift or state.ruling.shut)
    tiles = state.standing if has_moved else table.turn_of(actor).committed
    last, leader = _last_turn(state), match.leader if match and not match.over else None
    return Description(
        actor=shown_name(actor.name),
        prompt=prompt,
        standings=(standings := _standings(state)),
        is_over=bool(match and match.over),
        score=table.rules.score(tiles) if table.turn else None,
        dice=dice,
        dice_of=shown_name(thrower.name) if dice else None,
        needs=_last_roll(state),
        last=last,
        highlight=presentation.highlight if last and not table.turn else None,
        fouling=tuple(player.id for row, player in state.judged.items() if row in presentation.fouled_rows),
        leader=standings[0].name if leader and leader.id == standings[0].id else None,
        tied_at=match.tied_at if match else None,
        winners=tuple(shown_name(winner.name) for winner in (match.winners if match else ())),
        champion=state.league.champion if match and match.over else None,
        pool=table.chips.pool,
        computer_tiles=_computer_tiles(state),
    )


def _prompt(state: State, presentation: Presentation) -> Prompt:
    ruling, table = state.ruling, state.table
    if state.awaits_keys or (state.throw_in_doubt and ruling.may_roll):
        return "key in"
    if ruling.verdict == Verdict.FOUL:
        return "foul" if ruling.row in presentation.fouled_rows else "fix"
    if state.awaits_the_box:
        return "accept" if state.may_correct and not table.turn else "watch"
    if table.terms.seat_of(state.awaited).played_by == "box" and not table.is_the_box(state.awaited):
        return "watch"
    if ruling.verdict == Verdict.RESET:
        return "reset"
    return "choose dice" if state.may_choose_dice else "roll" if ruling.may_roll else "move"


def _actor(state: State, prompt: Prompt) -> Player:
    if prompt in ("foul", "fix", "reset"):
        return state.judged[state.ruling.row]
    is_last_move = state.table.turn and not state.standing
    return state.order.roller if prompt == "key in" else state.table.player if is_last_move else state.awaited


def _last_turn(state: State) -> LastTurn | None:
    """Describes how the dice left the last player, for as long as that is news."""
    table, result = state.table, state.order.result_on_show
    if result is None:
        return None
    last = LastTurn(
        shown_name(result.player.name), result.ending, by_computer=table.is_the_box(result.player)
    )
    if result.ending in ("dead roll", "shut box"):
        last = replace(last, dice=state.order.last_roll)
    if result.ending == "left" or table.turn:
        return last
    if state.order.turn_to_review and not table.setup.preset.gentle:
        last = replace(last, better_than=state.board.better_than)
    return replace(last, score=result.score)


def _standings(state: State) -> tuple[Line, ...]:
    table = state.table
    uses_chips = table.terms.chips_at_stake or any(map(table.chips.of, table.terms.players))
    return tuple(
        Line(
            player.id,
            shown_name(player.name),
            score,
            status,
            table.fouls.count(player),
            table.chips.of(player) if uses_chips else None,
            won_by_shutting=bool(table.match and table.match.winner_by_shutting == player),
        )
        for player, score, status in state.order.standings(after_move=state.legal_position)
    )


def _computer_tiles(state: State) -> tuple[int, ...] | None:
    table, last = state.table, state.table.last
    if last and not table.turn and table.is_the_box(last.player):
        return tuple(sorted(last.turn.committed))
    return tuple(sorted(state.standing_on(BOX_ROW))) if table.turn and BOX_ROW in state.judged else None


def _last_roll(state: State) -> LastRoll | None:
    """Returns what the player needs, if the roll that is due could shut the box."""
    if not (state.table.turn and state.ruling.may_roll and state.standing):
        return None
    standing = state.rolling_from(state.standing)
    if len(standing) > MOST_TILES_FOR_A_LAST_ROLL:
        return None
    counts = (state.dice,) if state.thrower != "reader" and not state.awaits_the_box else state.dice_allowed
    chance = max(_chance_of_shutting(state.table.rules, standing, count) for count in counts)
    return LastRoll(sum(standing), chance) if chance else None


@lru_cache(maxsize=8)
def _chance_of_shutting(rules: Rules, standing: Tiles, dice: int) -> float:
    rolls = list(product(FACES, repeat=dice))
    return sum(standing in rules.legal_moves(standing, roll) for roll in rolls) / len(rolls)
