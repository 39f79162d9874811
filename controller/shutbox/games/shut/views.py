"""Chooses the screen for what the referee sees: whose turn it is, and the one thing to do next."""

from dataclasses import replace
from typing import TypeVar

from shutbox.games.shut import words
from shutbox.games.shut.referee import Referee
from shutbox.games.shut.screens import ResultScreen, TurnScreen
from shutbox.games.shut.verdict import Verdict
from shutbox.screen.widgets import UNTHROWN, TileRow

HOW_TO_ROLL = {"box": "Press ROLL", "reader": "Throw the dice", "keys": "Throw, then press ROLL"}


Screen = TypeVar("Screen", TurnScreen, ResultScreen)


def view(referee: Referee, dice_chosen: int) -> TurnScreen:
    if referee.awaits_keys:
        tiles, dice = TileRow(referee.table.rules.tiles, referee.standing), (UNTHROWN,) * dice_chosen
        return TurnScreen(referee.table.player, "", dice, "Press ROLL", "to key in what you threw", tiles)
    return _in_turn(referee, dice_chosen) if referee.table.turn else _before_match(referee)


def with_notice(screen: Screen, referee: Referee) -> Screen:
    return replace(screen, hint=referee.notice, stressed=True) if referee.notice else screen


def _tiles(referee: Referee) -> TileRow:
    return TileRow(referee.table.rules.tiles, referee.standing, referee.ruling.lift | referee.ruling.shut)


def _before_match(referee: Referee) -> TurnScreen:
    table, count = referee.table, len(referee.table.terms.players)
    note = f"{count} players" if count > 1 else "Solo"
    screen = TurnScreen(
        table.player, note, (UNTHROWN,) * 2, "Tiles up", "Stand all tiles up", _tiles(referee)
    )
    if referee.ruling.verdict == Verdict.RESET:
        return screen
    headline = HOW_TO_ROLL["box"] if referee.thrower == "box" else "Throw!"
    hint = HOW_TO_ROLL["keys"] if referee.thrower == "keys" else words.stakes(table)
    return replace(screen, headline=headline, hint=hint, tiles=None)


def _in_turn(referee: Referee, dice_chosen: int) -> TurnScreen:
    rules, turn, ruling = referee.table.rules, referee.table.current_turn, referee.ruling
    # Tiles that are down by a foul have not been earned, so they do not lower the score.
    scored = turn.committed if ruling.verdict == Verdict.FOUL else referee.standing
    dice = turn.roll or (UNTHROWN,) * dice_chosen
    screen = TurnScreen(referee.table.player, words.score(rules.score(scored)), dice, "", "", _tiles(referee))
    if ruling.verdict == Verdict.FOUL:
        headline, hint = words.to_fix(ruling), words.why_foul(ruling, turn.roll)
        if referee.table.gentle:
            return replace(screen, headline=headline, hint="Oops! Try another way")
        return replace(screen, headline=headline, hint=hint, alarm=referee.patience.foul_called)
    if turn.roll and not ruling.may_roll:
        headline = words.to_shut(rules, turn.committed, turn.roll, ruling)
        screen = replace(screen, headline=headline, hint=words.how_to_move(rules, turn.roll))
    else:
        screen = _roll_due(referee, screen, dice_chosen)
    down = turn.committed - referee.standing
    if referee.table.gentle and down and not (ruling.may_roll and len(referee.dice_allowed) > 1):
        return replace(screen, hint=words.sum_made(down))
    return screen


def _roll_due(referee: Referee, screen: TurnScreen, dice_chosen: int) -> TurnScreen:
    how = HOW_TO_ROLL[referee.thrower]
    if not referee.standing:
        return replace(screen, headline="Shut!", hint="Every tile is down")
    if referee.dice_allowed == (2,):
        return replace(screen, headline="Roll again", hint=how)
    if referee.dice_allowed == (1,):
        return replace(screen, headline="Roll 1 die", hint=how)
    if referee.thrower == "reader":
        return replace(screen, headline="1 die or 2?", hint="Throw whichever you like")
    hint = "NEXT: one die. ROLL: go" if dice_chosen == 2 else "NEXT: two dice. ROLL: go"
    return replace(screen, dice=(UNTHROWN,) * dice_chosen, headline="1 die or 2?", hint=hint)
