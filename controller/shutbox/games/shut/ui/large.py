"""The game in large mode: a name, dice, one number and one picture."""

from shutbox.display import pictures
from shutbox.display.activity import View
from shutbox.display.canvas import HEIGHT, WIDTH, Canvas
from shutbox.display.fonts import HUGE, LARGE, MEDIUM
from shutbox.display.pictures import SIZE, Picture
from shutbox.display.widgets import UNTHROWN
from shutbox.games.shut.coach import Coach
from shutbox.games.shut.play.state import State
from shutbox.games.shut.play.table import Result
from shutbox.games.shut.play.verdict import Verdict
from shutbox.games.shut.ui import words
from shutbox.games.shut.ui.moments import TUMBLE
from shutbox.games.shut.ui.presentation import Presentation
from shutbox.rules.house import Roll

TOP = HEIGHT - SIZE - 3
MOST_DIGITS = 4  # at twice the size
BEATS_ON_A_RESULT = 2


class LargeScreen(View, frozen=True):
    """Shows the game in large mode."""

    id: str
    name: str
    dice: Roll = ()
    number: str = ""
    picture: Picture | None = None
    tiles: int = 0  # how many to draw, as blocks
    lit: bool = False
    fleeting: bool = False

    @property
    def is_fleeting(self) -> bool:
        return self.fleeting

    def draw(self, canvas: Canvas) -> None:
        canvas.text(self.name, 3, (HUGE, LARGE, MEDIUM), align="centre")
        pictures.large_dice(canvas, self.dice, 0 if len(self.dice) > 1 else SIZE // 2, TOP)
        left, right = (2 * SIZE + 2) * bool(self.dice), WIDTH - (SIZE + 4) * bool(self.picture)
        if self.number.isdecimal() and len(self.number) <= MOST_DIGITS:
            pictures.large_number(canvas, self.number, left, right, TOP)
        else:
            canvas.text(self.number, TOP + 12, (HUGE, LARGE, MEDIUM), left=left, right=right, align="centre")
        for tile in range(self.tiles):
            canvas.pen.rectangle(
                (4 + 20 * tile, TOP + 4, 19 + 20 * tile, TOP + SIZE - 1), outline=255, width=3
            )
        if self.picture:
            alone = not (self.dice or self.number or self.tiles)
            pictures.draw(canvas, self.picture, (WIDTH - SIZE) // 2 if alone else WIDTH - SIZE - 2, TOP)
        if self.lit:
            canvas.invert(0, TOP - 2, WIDTH, HEIGHT)


def screen(state: State, presentation: Presentation, coach: Coach) -> LargeScreen:
    table, ruling, flourish = state.table, state.ruling, presentation.flourish
    if flourish and (rolled := flourish.tumbling):
        return LargeScreen(
            "tumble",
            words.name_of(state.table, rolled.player),
            TUMBLE[flourish.frame][: len(rolled.dice)],
            fleeting=True,
        )
    if table.last and not table.turn and _shows_the_result(state, presentation):
        return _result(state, table.last, presentation)
    if ruling.lift or ruling.shut:
        return _repair(state)
    turn, name = table.current_turn, state.awaited.name
    if turn.roll and not ruling.may_roll:
        if presentation.hinting and coach.ready:
            return LargeScreen(
                "move",
                name,
                number=words.move(coach.best_move(turn.committed, turn.roll).choice),
                picture="star",
            )
        return LargeScreen("move", name, turn.roll, str(ruling.needs[0]))
    presses = state.thrower != "reader" and not state.awaits_the_box
    picture: Picture | None = "press" if presses else "tick" if ruling.verdict == Verdict.LEGAL else None
    id = "one-die-or-two" if state.may_choose_dice else "roll-again" if table.turn else "start"
    return LargeScreen(id, name, (UNTHROWN,) * state.dice, picture=picture)


def _shows_the_result(state: State, presentation: Presentation) -> bool:
    """Returns whether to show the result. While tiles are down, it alternates with the sign to reset them."""
    if state.ruling.verdict == Verdict.RESET:
        return presentation.beat % (BEATS_ON_A_RESULT + 1) < BEATS_ON_A_RESULT
    return (
        presentation.beat == 0
        or state.awaits_the_box
        or (not state.table.in_play and presentation.beat % 2 == 0)
    )


def _result(state: State, last: Result, presentation: Presentation) -> LargeScreen:
    match, flourish = state.table.match, presentation.flourish
    if match and match.winners and last.score and presentation.beat:
        winner = match.winners[presentation.beat % len(match.winners)]
        return LargeScreen("result", winner.name, picture="cup")
    picture: Picture = "smile" if last.score else "star"
    lit = bool(flourish and flourish.is_lit)
    return LargeScreen(
        "result", last.player.name, (), str(last.score), picture, lit=lit, fleeting=bool(flourish)
    )


def _repair(state: State) -> LargeScreen:
    ruling, shut_by = state.ruling, state.config.shut_by
    tiles, name = ruling.shut or ruling.lift, state.judged[ruling.row].name
    arrow: Picture = (
        "sideways" if shut_by == "slid" else "down" if bool(ruling.shut) == (shut_by == "down") else "up"
    )
    if ruling.verdict == Verdict.RESET and len(tiles) > 1 and not ruling.shut:
        return LargeScreen("reset", name, picture=arrow, tiles=4)
    return LargeScreen(
        ruling.verdict.value,
        name,
        number=str(max(tiles)),
        picture=arrow,
        lit=state.foul_called and not state.table.setup.preset.gentle,
    )
