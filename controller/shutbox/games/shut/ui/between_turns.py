"""The screen between turns: the last roll and score, who is next, and the standings in rotation."""

from collections.abc import Sequence

from shutbox.core.language import _, shown_name
from shutbox.core.values import replace
from shutbox.display.canvas import WIDTH, Named, Text, shortened
from shutbox.display.fonts import SMALL, TINY
from shutbox.display.menu import Line
from shutbox.display.motions import motion_of
from shutbox.display.widgets import TileRow
from shutbox.games.description import Description
from shutbox.games.shut.coach import Coach
from shutbox.games.shut.play.state import State
from shutbox.games.shut.play.table import Result, Table
from shutbox.games.shut.ui import hints, in_turn, listings, words
from shutbox.games.shut.ui.presentation import Presentation
from shutbox.games.shut.ui.screens import ResultScreen
from shutbox.rules.house import NO_TILES
from shutbox.rules.seats import BOX_ROW
from shutbox.rules.verdict import Verdict

STRIP = WIDTH - 4
NAME_IN_A_CALL = 38


def screen(state: State, moment: Description, presentation: Presentation, coach: Coach) -> ResultScreen:
    table, last, beat = state.table, moment.last, presentation.beat
    assert last
    signing, (headline, hint) = presentation.invites_initials(state), _what_next(state, moment, beat)
    is_theirs = moment.highlight != "new_leader" or moment.leader == last.player
    strips = _strips(table, moment) if table.in_play else ["", *_strips(table, moment)]
    shown = ResultScreen(
        dice=last.dice,
        ending=(is_theirs and words.HIGHLIGHTS.get(moment.highlight)) or words.ENDINGS[last.ending],
        player=last.player,
        score="" if last.score is None else str(last.score),
        headline=headline,
        hint=_remark(state, moment, presentation, coach) or hint,
        tiles=_tiles(state, moment, beat),
        strip=strips[beat % len(strips)],
        next_means=_("initials") if signing else _("dice") if state.next_chooses_dice else _("players"),
        lit=bool(presentation.flourish and presentation.flourish.is_lit),
        fleeting=bool(presentation.flourish),
    )
    keyed_dead_roll = (
        last.ending == "dead roll"
        and state.may_correct
        and (state.thrower == "keys" or moment.prompt == "accept")
    )
    if keyed_dead_roll and moment.prompt == "accept" and beat % 4:  # or the box would seem to be stuck
        return replace(shown, hint=hint)
    return _offering_correction(shown, beat) if keyed_dead_roll else shown


def _remark(state: State, moment: Description, presentation: Presentation, coach: Coach) -> Text | None:
    """Returns what takes the hint line on this beat, if anything does. The beats go round in fours."""
    table, last, beat, signing = (
        state.table,
        state.table.last,
        presentation.beat,
        presentation.invites_initials(state),
    )
    assert last
    assert moment.last
    if len(moment.winners) > 1 and beat % 3 != 2:
        return Named(_("{} shares the win"), moment.winners[(beat - beat // 3) % len(moment.winners)])
    if moment.standings[0].won_by_shutting and beat % 4 == 0:
        return _("Shutting the box wins")
    if (
        moment.highlight == "new_leader"
        and moment.leader
        and moment.leader != moment.last.player
        and not beat
    ):
        return Named(_("{} takes the lead"), moment.leader)
    if (
        signing
        and _is_high(state, last)
        and (beat % 4 in (1, 2) or (table.setup.preset.walk_up and beat % 4 == 0))
    ):
        return _invitation(state, last)
    if state.league.call and not table.in_play and (beat % 2 or moment.prompt != "reset"):
        pair = (
            shortened(shown_name(player.name), TINY, NAME_IN_A_CALL) for player in state.league.call.players
        )
        return _("Next: {}").format(f" {_('v')} ".join(pair))
    if beat % 4 == (3 if signing else 1) and moment.last.better_than:
        return _("Better than {better_than}% of turns").format(better_than=moment.last.better_than)
    if coach.ready and beat % 2 and _coach_may_speak(state, last):
        return hints.verdict_on(coach.worst_slip(last.turn))
    return None


def _tiles(state: State, moment: Description, beat: int) -> TileRow | None:
    """The computer opponent's result is drawn over its own tiles, and never over a person's."""
    row = in_turn.tile_row(state)
    if moment.computer_tiles is not None:
        own = replace(row, standing=frozenset(moment.computer_tiles), marked=NO_TILES, row=BOX_ROW)
        return own if beat == 0 else None
    return row if state.ruling.verdict == Verdict.RESET else None


def _coach_may_speak(state: State, last: Result) -> bool:
    return bool(state.order.turn_to_review) and not (state.table.setup.preset.gentle or state.ruling.shut)


def _is_high(state: State, last: Result) -> bool:
    """Returns whether a score is called high, which it is if it leaves a quarter of the box or less."""
    return 4 * sum(last.turn.committed) <= sum(state.table.rules.opening)


def _invitation(state: State, last: Result) -> Text:
    if not last.score and state.board.shut_today:  # After a restart, the box may not know the turn's day.
        return _("No. {shut_today} today! NEXT: sign").format(shut_today=state.board.shut_today)
    return (
        _("High score! NEXT to sign")
        if state.table.terms.solo
        else Named(_("{}'s high score: NEXT"), shown_name(last.player.name))
    )


def _what_next(state: State, moment: Description, beat: int) -> tuple[Text, Text]:
    table, ruling, motion = state.table, state.ruling, motion_of(state.config.shut_by)
    reset, only_row = ruling.verdict == Verdict.RESET, table.terms.rows == 1
    # "All" would be wrong where a turn begins without some.
    whole_row = table.turn_of(state.judged[ruling.row]).committed == table.rules.all_tiles
    if moment.prompt == "watch" and not state.awaits_the_box:  # the demonstration gives no orders
        return words.outcome(moment, False), ""
    if not table.in_play:
        again = _("Throw to play again") if state.thrower == "reader" else _("Press ROLL to play again")
        if state.next_chooses_dice:
            again = words.how_to_choose_dice(state.thrower, state.dice)
        elif reset and whole_row:
            again = motion.reset_all if only_row else motion.reset_row.format(ruling.row)
        elif reset:
            again = words.to_fix(ruling, motion) + (
                "" if only_row else _(" on row {row}").format(row=ruling.row)
            )
        return words.outcome(moment, bool(table.last and table.last.new_best)), again
    if state.awaits_the_box:
        waiting = _("Press ROLL to go on") if moment.prompt == "accept" else words.stakes(table)
        return Named(_("{}'s turn"), moment.actor), waiting
    if reset:
        return motion.reset if whole_row else words.to_fix(ruling, motion), words.on_row(
            table, table.player, _("Next: {}")
        )
    if moment.prompt == "choose dice":
        return Named(_("{}: 1 or 2?"), moment.actor), words.how_to_choose_dice(state.thrower, state.dice)
    reminding = state.thrower == "keys" and beat % 4 == 2
    return words.on_row(table, table.player, _("{}: roll")), words.HOW_TO_ROLL[
        "keys"
    ] if reminding else words.stakes(table)


def _offering_correction(screen: ResultScreen, beat: int) -> ResultScreen:
    """Offers to correct a keyed roll, since standing the tiles up will make it final."""
    if beat == 0:
        screen = replace(
            screen,
            headline=_("Check the dice"),
            tiles=screen.tiles and replace(screen.tiles, marked=NO_TILES),
        )
    return screen if beat % 4 == 2 else replace(screen, hint=words.NOTICES["mistaken"])


def _strips(table: Table, moment: Description) -> list[str]:
    match = table.match or table.current_match
    scores = [Line(line.name, said) for line in moment.standings if (said := words.standing(line))]
    if moment.standings[0].won_by_shutting:
        scores[0] = Line(moment.standings[0].name, _("Shut!"))
    if table.terms.solo and table.best is not None:
        scores.append(Line(_("Best"), str(table.best)))
    if moment.tied_at is not None and not scores:
        scores.append(Line(_("Tied"), str(moment.tied_at)))
    if not table.terms.chips_at_stake:
        return _packed("", scores) or [_("Round {round}").format(round=match.round)]
    return _packed(_("Scores: "), scores) + _packed(_("Chips: "), listings.chip_counts(table))


def _packed(label: str, lines: Sequence[Line]) -> list[str]:
    """Packs as many lines into each strip as will fit, with the label on every strip."""
    strips: list[str] = []
    for line in lines:
        value = f" {line.value}" if label else f": {line.value}"
        entry = shortened(line.label, SMALL, STRIP - SMALL.width(label + value)) + value
        if strips and SMALL.width(joined := f"{strips[-1]}, {entry}") <= STRIP:
            strips[-1] = joined
        else:
            strips.append(label + entry)
    return strips
