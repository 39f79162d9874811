"""The game in large mode: a name, dice, one number and one picture."""

from shutbox.display import pictures, widgets
from shutbox.display.activity import View
from shutbox.display.canvas import HEIGHT, WIDTH, Canvas
from shutbox.display.fonts import HUGE, LARGE, MEDIUM
from shutbox.display.pictures import SIZE, Picture
from shutbox.display.widgets import UNTHROWN
from shutbox.games.description import Description, LastTurn
from shutbox.games.shut.coach import Coach
from shutbox.games.shut.play.state import State
from shutbox.games.shut.ui import words
from shutbox.games.shut.ui.highlights import TUMBLE
from shutbox.games.shut.ui.presentation import Presentation
from shutbox.rules.house import Roll
from shutbox.rules.verdict import Verdict

TOP = HEIGHT - SIZE - 3
MOST_DIGITS = 4  # at twice the size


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
    small_dice: Roll = ()  # the roll that ended a turn, beside its score
    to_shut: tuple[int, ...] = ()  # These are drawn as tiles, so that nobody takes one for the dice's sum.

    @property
    def is_fleeting(self) -> bool:
        return self.fleeting

    def draw(self, canvas: Canvas) -> None:
        canvas.text(self.name, 3, (HUGE, LARGE, MEDIUM), align="centre")
        pictures.large_dice(canvas, self.dice, 0 if len(self.dice) > 1 else SIZE // 2, TOP)
        for place, face in enumerate(self.small_dice):
            widgets.dice(canvas, [face], 0, TOP + place * (widgets.DIE + 1))
        left, right = (
            (2 * SIZE + 2) * bool(self.dice) + (widgets.DIE + 2) * bool(self.small_dice),
            WIDTH - (SIZE + 4) * bool(self.picture),
        )
        if self.number.isdecimal() and len(self.number) <= MOST_DIGITS - bool(self.small_dice):
            pictures.large_number(canvas, self.number, left, right, TOP)
        else:
            canvas.text(self.number, TOP + 12, (HUGE, LARGE, MEDIUM), left=left, right=right, align="centre")
        pictures.large_tiles(canvas, self.to_shut, left, TOP)
        for tile in range(self.tiles):
            canvas.pen.rectangle(
                (4 + 20 * tile, TOP + 4, 19 + 20 * tile, TOP + SIZE - 1), outline=255, width=3
            )
        if self.picture:
            alone = not (self.dice or self.number or self.tiles)
            pictures.draw(canvas, self.picture, (WIDTH - SIZE) // 2 if alone else WIDTH - SIZE - 2, TOP)
        if self.lit:
            canvas.invert(0, TOP - 2, WIDTH, HEIGHT)


def screen(state: State, moment: Description, presentation: Presentation, coach: Coach) -> LargeScreen:
    table, ruling, flourish = state.table, state.ruling, presentation.flourish
    if flourish and (rolled := flourish.tumbling):
        dice = TUMBLE[flourish.frame][: len(rolled.dice)]
        return LargeScreen("tumble", words.name_of(table, rolled.player), dice, fleeting=True)
    if moment.last and (shown := _result(moment, moment.last, presentation)):
        return shown
    if ruling.lift or ruling.shut:
        return _repair(state, moment)
    turn, name = table.current_turn, moment.actor
    if turn.roll and not ruling.may_roll:
        if presentation.hinting and coach.ready:
            best = coach.best_move(turn.committed, turn.roll).choice
            return LargeScreen("move", name, number=words.move(best), picture="star")
        return _move(state, name, turn.roll)
    presses = moment.prompt == "accept" or (state.thrower != "reader" and moment.prompt != "watch")
    picture: Picture | None = "press" if presses else "tick" if ruling.verdict == Verdict.LEGAL else None
    id = "one-die-or-two" if moment.prompt == "choose dice" else "roll-again" if table.turn else "start"
    return LargeScreen(id, name, (UNTHROWN,) * state.dice, picture=picture)


def _move(state: State, name: str, roll: Roll) -> LargeScreen:
    """Shows a number beside the dice only if it is their sum. Otherwise it shows tiles that may be shut."""
    rules, committed = state.table.rules, state.table.current_turn.committed
    down = committed - state.standing
    rests = [move - down for move in rules.legal_moves(committed, roll) if down < move]
    rest = max(rests, key=sum)  # Among equal sums, the move with the fewest tiles comes first.
    takes_any_sum = rules.moves not in ("kids", "thai", "strict")
    if sum(rest) == sum(roll) and (takes_any_sum or len(rest) == 1):
        return LargeScreen("move", name, roll, str(sum(roll)))
    return LargeScreen("move", name, small_dice=roll, to_shut=tuple(sorted(rest, reverse=True)))


def _result(moment: Description, last: LastTurn, presentation: Presentation) -> LargeScreen | None:
    """Returns the result or a winner, or None on a beat when what to do next takes its turn."""
    beat, flourish = presentation.beat, presentation.flourish
    if beat and moment.winners:
        winner = moment.winners[(beat - 1 - beat // 3) % len(moment.winners)]
        return LargeScreen("result", winner, picture="cup") if beat % 3 else None
    period = {"reset": beat % 3 < 2, "watch": not moment.score, "accept": beat % 2 == 0}
    if beat and not period.get(moment.prompt, moment.is_over and beat % 2 == 0):
        return None
    if last.score is None:
        is_news = not beat and moment.prompt not in ("foul", "fix")
        return LargeScreen("result", last.player, last.dice, picture="cross") if is_news else None
    has_lost = moment.winners and last.player not in moment.winners
    picture: Picture = "smile" if last.score or has_lost else "star"
    lit = bool(flourish and flourish.is_lit)
    return LargeScreen(
        "result",
        last.player,
        (),
        str(last.score),
        picture,
        lit=lit,
        fleeting=bool(flourish),
        small_dice=last.dice,
    )


def _repair(state: State, moment: Description) -> LargeScreen:
    ruling, shut_by = state.ruling, state.config.shut_by
    tiles, name = ruling.shut or ruling.lift, moment.actor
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
        lit=moment.prompt == "foul" and not state.table.setup.preset.has_gentle_fouls,
    )
