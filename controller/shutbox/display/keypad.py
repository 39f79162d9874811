"""Keys a throw in on three buttons. Each press picks a third of what is left, so three are enough for any."""

from collections.abc import Callable, Sequence
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

from shutbox.core.commands import Command
from shutbox.core.events import Button, Event, Millis, Pressed, Sound
from shutbox.core.language import N_, Translated, _
from shutbox.display import widgets
from shutbox.display.activity import Activity, Close, Effects, View
from shutbox.display.canvas import HEADLINE, STRONG, Canvas
from shutbox.display.widgets import DIE
from shutbox.rules.house import FACES, Roll

KEYS = tuple(map(Button, widgets.LEFT_TO_RIGHT))
COLUMN = 43
OTHER: tuple[Roll, ...] = ()

Offer = dict[Button, tuple[Roll, ...]]


def every_roll(dice: int) -> list[Roll]:
    """Returns every roll of that many dice, in order of total, with the higher die first."""
    return sorted((roll[::-1] for roll in combinations_with_replacement(FACES, dice)), key=sum)


WHOLE_GROUPS = Translated(
    {OTHER: N_("Other"), tuple(every_roll(1)): N_("1 die"), tuple(every_roll(2)): N_("2 dice")}
)


def split(rolls: Sequence[Roll], parts: int) -> list[tuple[Roll, ...]]:
    """Splits the rolls as evenly as possible, and between two totals where there is a choice."""
    seams = [n for n in range(1, len(rolls)) if sum(rolls[n]) != sum(rolls[n - 1])]
    if len(rolls) <= parts or not seams:
        seams = list(range(1, len(rolls)))
    splits = (
        [tuple(rolls[start:end]) for start, end in zip((0, *cuts), (*cuts, len(rolls)), strict=True)]
        for cuts in combinations(seams, min(parts - 1, len(seams)))
    )
    return min(
        splits, key=lambda groups: (sum(len(g) ** 2 for g in groups), abs(len(groups[0]) - len(groups[-1])))
    )


class KeypadScreen(View, frozen=True):
    """A column over each button, for the rolls that it leads to."""

    id = "keypad"
    title: str
    columns: tuple[tuple[Button, tuple[Roll, ...]], ...]

    def draw(self, canvas: Canvas) -> None:
        canvas.text(self.title, 0, STRONG, align="centre")
        for button, rolls in self.columns:
            left = KEYS.index(button) * COLUMN
            self._draw_choice(canvas, rolls, left, left + COLUMN - 1)
            if left:
                canvas.pen.line((left - 1, 36, left - 1, 52), fill=255)
            widgets.key_cap(canvas, button, left + 9, 45)
        canvas.text(_("Hold BACK to cancel"), 57, HEADLINE[-1:], align="centre")

    def _draw_choice(self, canvas: Canvas, rolls: tuple[Roll, ...], left: int, right: int) -> None:
        totals = sorted({sum(roll) for roll in rolls})
        offered = [roll for _, group in self.columns for roll in group]
        if len(rolls) == 1:
            widgets.dice(canvas, rolls[0], left + 1 + (2 - len(rolls[0])) * 10, 13)
            canvas.text("+".join(map(str, rolls[0])), 34, left=left, right=right, align="centre")
        elif len(totals) == 1 and (
            len(offered) <= 3 or sum(sum(roll) in totals for roll in offered) > len(rolls)
        ):
            for row, roll in enumerate(rolls):
                canvas.text(
                    "+".join(map(str, roll)),
                    15 + 14 * row,
                    HEADLINE[1:],
                    left=left,
                    right=right,
                    align="centre",
                )
        else:
            words = WHOLE_GROUPS.get(rolls)
            canvas.text(
                words or "-".join(map(str, sorted({totals[0], totals[-1]}))),
                DIE + 1,
                STRONG if words else HEADLINE,
                left=left,
                right=right,
                align="centre",
            )


class Candidates(NamedTuple):
    """The numbers of dice that may be keyed in, and the rolls that are likeliest."""

    counts: tuple[int, ...]  # of dice that may have been thrown
    likely: Sequence[Roll] = ()  # those that fit the tiles already down, or a camera's guess


class Keypad(Activity):
    """Keys a roll in. It offers the likely rolls first, and follows the tiles until a button is pressed."""

    def __init__(
        self,
        title: str,
        candidates: Callable[[], Candidates],
        enter: Callable[[Roll], Command],
        turned_down: Sequence[Command] = (),
    ) -> None:
        """`turned_down` is sent when the player wants none of the likely rolls."""
        self._turned_down = turned_down
        self._title, self._candidates, self._enter = title, candidates, enter
        self._narrowed: Offer | None = None

    def handle(self, event: Event, now: Millis) -> Effects:
        if isinstance(event, Pressed) and (rolls := self._offer.get(event.button)) is not None:
            if len(rolls) == 1:
                yield from (Close(everything=True), self._enter(rolls[0]))
            else:
                self._narrowed = _offer(split(rolls, len(KEYS))) if rolls else self._any_roll
                yield Sound.CLICK
                yield from self._turned_down if rolls == OTHER else ()

    def view(self, now: Millis) -> View:
        return KeypadScreen(self._title, tuple(self._offer.items()))

    @property
    def _offer(self) -> Offer:
        if self._narrowed:
            return self._narrowed
        likely = sorted(self._candidates().likely, key=sum)
        if 0 < len(likely) <= 6:  # more would take as many presses as starting from nothing
            return {Button.BACK: OTHER} | _offer(split(likely, 2))
        return self._any_roll

    @property
    def _any_roll(self) -> Offer:
        groups = [tuple(every_roll(count)) for count in self._candidates().counts]
        return _offer(groups if len(groups) > 1 else split(groups[0], len(KEYS)))


def _offer(groups: list[tuple[Roll, ...]]) -> Offer:
    return dict(zip(KEYS[-len(groups) :], groups, strict=True))
