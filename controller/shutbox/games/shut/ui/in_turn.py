"""The screen before a match and in a turn: whose it is, and the one thing to do next."""

from shutbox.core.language import _, ngettext, shown_name
from shutbox.core.values import replace
from shutbox.display.canvas import Named
from shutbox.display.motions import motion_of
from shutbox.display.widgets import UNTHROWN, TileRow
from shutbox.games.description import Description
from shutbox.games.shut.play.state import State
from shutbox.games.shut.ui import words
from shutbox.games.shut.ui.screens import TurnScreen


def screen(state: State, moment: Description) -> TurnScreen:
    table, dice = state.table, (UNTHROWN,) * state.dice
    if state.sensors.away and table.terms.rows > 1:
        who, headline = words.on_row(table, table.player), _("No row {row}").format(row=state.row)
        return TurnScreen(
            "row-lost", who, "", dice, headline, _("Plug it in, or hold BACK"), tile_row(state, state.row)
        )
    if moment.prompt == "key in":
        who, tiles = (
            words.on_row(table, state.order.roller),
            tile_row(state, table.row_of(state.order.roller)),
        )
        return TurnScreen("key-in", who, "", dice, _("Press ROLL"), _("to key in what you threw"), tiles)
    if not table.turn:
        return _before_match(state, moment)
    if moment.prompt in ("foul", "fix"):
        return _foul(state, moment)
    shown = _box_playing(state, _in_turn(state)) if moment.prompt == "watch" else _in_turn(state)
    if last := moment.last:  # a dead roll or a skip that only passed the dice on
        said = _("{{}}: no move for {dice}").format(dice=" + ".join(map(str, last.dice)))
        said = _("{} has left") if last.ending == "left" else said
        shown = replace(shown, hint=Named(said, last.player))
    if moment.needs and state.awaited == table.player:  # the heading and the score are that player's
        return replace(shown, player=words.needs(moment.needs, table.setup.preset.gentle))
    return shown


def tile_row(state: State, row: int | None = None) -> TileRow:
    """Returns a row to draw, with arrows on what must move.

    The default is the row that the ruling is about.
    """
    ruling = state.ruling
    row, marked = (ruling.row, ruling.lift | ruling.shut) if row is None else (row, frozenset())
    return TileRow(state.table.rules.tiles, state.standing_on(row), marked, state.config.shut_by, row)


def _before_match(state: State, moment: Description) -> TurnScreen:
    table, ruling, motion = state.table, state.ruling, motion_of(state.config.shut_by)
    who, dice = words.on_row(table, state.judged[ruling.row]), (UNTHROWN,) * state.dice
    note = (
        _("Solo")
        if table.terms.solo
        else ngettext("{count} player", "{count} players", len(table.terms.seats))
    )
    if ruling.shut:
        return TurnScreen(
            "reset",
            who,
            note,
            dice,
            words.to_fix(ruling, motion),
            _("A turn starts without them"),
            tile_row(state),
        )
    if ruling.lift:
        hint = (
            motion.reset_all
            if table.current_turn.committed == table.rules.all_tiles
            else _("Those that are marked")
        )
        return TurnScreen("reset", who, note, dice, motion.reset_short, hint, tile_row(state))
    if moment.prompt == "watch":
        return TurnScreen("start", who, note, dice, _("Rolling"), "", tile_row(state))
    if moment.prompt == "choose dice":
        hint = words.how_to_choose_dice(state.thrower, state.dice)
        return TurnScreen("start", who, note, dice, _("1 die or 2?"), hint, tile_row(state))
    headline = words.HOW_TO_ROLL["box"] if state.thrower == "box" else _("Throw!")
    hint = words.HOW_TO_ROLL["keys"] if state.thrower == "keys" else words.stakes(table)
    return TurnScreen("start", who, note, dice, headline, hint, None)


def _foul(state: State, moment: Description) -> TurnScreen:
    table, ruling, motion = state.table, state.ruling, motion_of(state.config.shut_by)
    player, gentle = state.judged[ruling.row], table.setup.preset.has_gentle_fouls
    turn = table.turn_of(player)
    hint = words.why_foul(ruling, turn.roll, motion) if ruling.row == state.row else _("Wait for your roll")
    return TurnScreen(
        "foul",
        words.on_row(table, player),
        words.score(table.rules.score(turn.committed)),  # tiles that are shut by a foul have not been earned
        turn.roll or (UNTHROWN,) * state.dice,
        words.to_fix(ruling, motion),
        _("Oops! Try another way") if table.setup.preset.gentle and turn.roll else hint,
        tile_row(state),
        alarm=moment.prompt == "foul" and not gentle,
    )


def _in_turn(state: State) -> TurnScreen:
    table, rules, turn, ruling = state.table, state.table.rules, state.table.current_turn, state.ruling
    score, dice = words.score(rules.score(state.standing)), turn.roll or (UNTHROWN,) * state.dice
    screen = TurnScreen("move", words.on_row(table, table.player), score, dice, "", "", tile_row(state))
    if turn.roll and not ruling.may_roll:
        headline = words.to_shut(rules, turn.committed, turn.roll, ruling)
        screen = replace(screen, headline=headline, hint=words.how_to_move(rules, turn.roll))
    elif not state.standing:
        hint = motion_of(state.config.shut_by).all_shut
        screen = replace(screen, id="shut", headline=_("Shut!"), hint=hint)
    else:
        screen = (
            _passing(state, _roll_due(state, screen))
            if state.order.roller_to_name
            else _roll_due(state, screen)
        )
    down = turn.committed - state.standing
    if table.setup.preset.gentle and down and not state.may_choose_dice:
        return replace(screen, hint=words.sum_made(down))
    return screen


def _box_playing(state: State, screen: TurnScreen) -> TurnScreen:
    """Returns the screen for the opponent's turn, on which nothing may read as an order to flip a tile."""
    headline, turn = screen.headline, state.table.current_turn
    if state.table.current_match.seat.played_by == "box":
        down = turn.committed - state.standing
        thinking = _("Thinking") if turn.roll else _("Rolling")
        headline = _("Shuts {tiles}").format(tiles=words.move(down)) if down else thinking
    return replace(
        screen, id="opponent", headline=headline, hint=_("Any button hurries it") * state.awaits_the_box
    )


def _roll_due(state: State, screen: TurnScreen) -> TurnScreen:
    if not state.may_choose_dice:
        headline = _("Roll again") if state.dice == 2 else _("Roll 1 die")
        return replace(screen, id="roll-again", headline=headline, hint=words.HOW_TO_ROLL[state.thrower])
    dice = screen.dice if state.thrower == "reader" else (UNTHROWN,) * state.dice
    hint = words.how_to_choose_dice(state.thrower, state.dice)
    return replace(screen, id="one-die-or-two", headline=_("1 die or 2?"), dice=dice, hint=hint)


def _passing(state: State, screen: TurnScreen) -> TurnScreen:
    """Names the next player on the screen where the dice pass after each roll."""
    sentence = (
        _("{}: 1 or 2?") if state.may_choose_dice else _("{}: roll") if state.dice == 2 else _("{}: 1 die")
    )
    return replace(screen, headline=Named(sentence, shown_name(state.order.roller.name)))
