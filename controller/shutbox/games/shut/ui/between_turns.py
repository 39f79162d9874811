"""The screen between turns: the last roll and score, who is next, and the standings in rotation."""

from collections.abc import Sequence

from shutbox.core.language import _
from shutbox.core.values import replace
from shutbox.display.canvas import WIDTH, Named, Text, shortened
from shutbox.display.fonts import SMALL, TINY
from shutbox.display.menu import Line
from shutbox.display.motions import motion_of
from shutbox.games.shut.coach import Coach
from shutbox.games.shut.play.state import State
from shutbox.games.shut.play.table import Result, Table
from shutbox.games.shut.play.verdict import Verdict
from shutbox.games.shut.ui import hints, in_turn, listings, words
from shutbox.games.shut.ui.presentation import Presentation
from shutbox.games.shut.ui.screens import ResultScreen
from shutbox.rules.house import NO_TILES

STRIP = WIDTH - 4
NAME_IN_A_CALL = 38


def screen(state: State, last: Result, presentation: Presentation, coach: Coach) -> ResultScreen:
    table, beat, signing = state.table, presentation.beat, presentation.invites_initials(state)
    reset = state.ruling.verdict == Verdict.RESET
    headline, hint = _what_next(state, last, beat)
    # The hint line goes round in four beats: the game's own, two for signing or the coach, and the coach.
    if (
        signing
        and _is_high(state, last)
        and (beat % 4 in (1, 2) or (table.setup.preset.walk_up and beat % 4 == 0))
    ):
        hint = _invitation(state, last)
    elif state.league.call and not table.in_play and (beat % 2 or not reset):
        pair = (shortened(player.name, TINY, NAME_IN_A_CALL) for player in state.league.call.players)
        hint = _("Next: {}").format(f" {_('v')} ".join(pair))
    elif beat % 4 == (3 if signing else 1) and last.ending != "left" and better_than(state):
        hint = _("Better than {better_than}% of turns").format(better_than=state.board.better_than)
    elif coach.ready and beat % 2 and _coach_may_speak(state, last):
        hint = hints.verdict_on(coach.worst_slip(last.turn))
    strips = _strips(table) if table.in_play else ["", *_strips(table)]
    shown = ResultScreen(
        dice=table.last_roll if last.ending in ("dead roll", "shut box") else (),
        ending=words.MOMENTS.get(presentation.moment) or words.ENDINGS[last.ending],
        player=last.player.name,
        score="" if last.ending == "left" else str(last.score),
        headline=headline,
        hint=hint,
        tiles=in_turn.tile_row(state) if reset else None,
        strip=strips[beat % len(strips)],
        next_means=_("initials") if signing else _("players"),
        lit=bool(presentation.flourish and presentation.flourish.is_lit),
        fleeting=bool(presentation.flourish),
    )
    keyed_dead_roll = (
        last.ending == "dead roll" and state.may_correct and (state.thrower == "keys" or state.awaits_the_box)
    )
    if keyed_dead_roll and state.awaits_the_box and beat % 4:  # or the box would seem to be stuck
        return replace(shown, hint=_what_next(state, last, beat)[1])
    return _offering_correction(shown, beat) if keyed_dead_roll else shown


def better_than(state: State) -> int | None:
    return None if state.table.setup.preset.gentle else state.board.better_than


def _coach_may_speak(state: State, last: Result) -> bool:
    """Returns whether the coach may comment on the last turn without being asked."""
    table = state.table
    return not (
        table.setup.preset.gentle
        or table.order.passes_dice
        or state.ruling.shut
        or table.is_the_box(last.player)
    )


def _is_high(state: State, last: Result) -> bool:
    """Returns whether a score is called high, which it is if it leaves a quarter of the box or less."""
    return 4 * sum(last.turn.committed) <= sum(state.table.rules.opening)


def _invitation(state: State, last: Result) -> Text:
    if not last.score:
        return _("No. {shut_today} today! NEXT: sign").format(shut_today=state.board.shut_today)
    return (
        _("High score! NEXT to sign")
        if state.table.terms.solo
        else Named(_("{}'s high score: NEXT"), last.player.name)
    )


def _what_next(state: State, last: Result, beat: int) -> tuple[Text, Text]:
    table, ruling, motion = state.table, state.ruling, motion_of(state.config.shut_by)
    reset, only_row = ruling.verdict == Verdict.RESET, table.terms.rows == 1
    # "All" would be wrong where a turn begins without some.
    whole_row = table.turn_of(state.judged[ruling.row]).committed == table.rules.all_tiles
    if not table.in_play:
        again = _("Throw to play again") if state.thrower == "reader" else _("Press ROLL to play again")
        if reset and whole_row:
            again = motion.reset_all if only_row else motion.reset_row.format(ruling.row)
        elif reset:
            again = words.to_fix(ruling, motion) + (
                "" if only_row else _(" on row {row}").format(row=ruling.row)
            )
        return Named(
            _("{} wins the cup!"), state.league.champion
        ) if state.league.champion else words.outcome(table, last), again
    if state.awaits_the_box:
        return Named(_("{}'s turn"), table.player.name), _(
            "Press ROLL to go on"
        ) if state.may_correct else words.stakes(table)
    if reset:
        return motion.reset if whole_row else words.to_fix(ruling, motion), words.on_row(
            table, table.player, _("Next: {}")
        )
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


def _strips(table: Table) -> list[str]:
    match = table.match or table.current_match
    scores = [Line(line.player.name, said) for line in table.standings if (said := words.standing(line))]
    if table.terms.solo and table.best is not None:
        scores.append(Line(_("Best"), str(table.best)))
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
