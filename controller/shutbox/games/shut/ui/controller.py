"""Turns events into commands, and keeps what is on show in step with the state.

Menus and keypads are imported when they are first opened, so that the box starts sooner.
"""

from collections.abc import Callable, Iterator, Sequence

from shutbox.core.events import (
    NEVER,
    Button,
    Covered,
    DiceEvent,
    DiceMoving,
    DiceRead,
    Event,
    Flipped,
    Health,
    Leaderboard,
    LeftAlone,
    Millis,
    Pressed,
    Settling,
    Sound,
    Thrown,
    Tick,
    Unsure,
)
from shutbox.core.facts.common import Fact, TurnEnded
from shutbox.core.language import _
from shutbox.core.values import replace
from shutbox.display.activity import Close, Effects, Open, RollDice
from shutbox.display.menu import Item, Listing, Menu, does
from shutbox.games.game import Roster
from shutbox.games.shut.coach import Coach
from shutbox.games.shut.opponent import Opponent
from shutbox.games.shut.play import commands
from shutbox.games.shut.play.state import State
from shutbox.games.shut.ui import listings
from shutbox.games.shut.ui.presentation import Notice, Presentation
from shutbox.games.shut.ui.sounds import sound_of, sound_of_flourish

READERS = ("tray", "camera", "reader")
STILL_HURRYING_MS = 2000


class Controller:
    """Turns events into commands.

    `latest` gives the state, which changes as each yielded command is obeyed.
    """

    def __init__(self, latest: Callable[[], State], roster: Roster) -> None:
        self._latest, self._roster = latest, roster
        self.presentation, self.coach = Presentation.first(latest()), Coach()
        self.coach.follow(latest().table, latest().now)
        self._opponent, self._covered = Opponent(), False
        self._opponent.follow(latest(), self._covered)
        self._hurried_at = -NEVER
        self._ask_at = -NEVER if latest().throw_in_doubt else NEVER  # about a throw from before a restart
        self._held_sound: Sound | None = None  # until the dice have stopped tumbling

    def handle(self, event: Event, now: Millis) -> Effects:
        if isinstance(event, Flipped | Settling | Pressed | Covered):
            self.presentation = self.presentation.calmed()
            yield from self._sound_that_was_held()
        yield from self._commands(event, now)
        state = self._latest()
        if self.presentation.hinting and self.coach.ready and state.may_choose_dice:
            # ROLL must throw what the hint says.
            yield commands.ChooseDice(self.coach.best_dice(state.rolling_from(state.standing)).choice)

    def _commands(self, event: Event, now: Millis) -> Effects:
        match event:
            case Pressed(button):
                yield from self._pressed(button, now)
            case Covered(covered):
                self._covered = covered
                self._opponent.follow(replace(self._latest(), now=now), covered)
                if (
                    self._latest().dice_input.guess and not covered
                ):  # no move may confirm what is no longer shown
                    yield commands.RejectGuess()
            case Flipped(standing, row, like_a_loose_wire):
                yield commands.SenseTiles(row, standing, like_a_loose_wire)
            case Thrown() | DiceMoving() | Unsure() | DiceRead():
                yield from self._dice(event, now)
            case Health():
                yield from _noted(event)
            case Leaderboard():
                yield commands.NoteLeaderboard(event)
            case LeftAlone():
                yield commands.WalkOff()
                state = self._latest()
                if state.table.setup.preset.walk_up and not (state.table.in_play or state.league.call):
                    yield commands.RestorePreset()
            case Tick():
                if now >= self._ask_at:
                    self._ask_at = NEVER
                    yield from self._ask_again()
                self.coach.think(now)
                yield commands.PassTime()
                yield from filter(None, [self._opponent.act(self._latest(), now)])

    def follow(self, before: State, facts: Sequence[Fact]) -> Effects:
        """Updates what is on show after a command, and yields its sounds."""
        state = self._latest()
        was, self.presentation = self.presentation.flourish, self.presentation.after(before, state, facts)
        self._opponent.follow(state, self._covered)
        if (
            (last := state.table.last) is not before.table.last
            and last
            and last.player.name in self._roster()
        ):
            self.presentation = replace(
                self.presentation, asked_to_sign=True
            )  # the leaderboard has their name
        self.coach.follow(state.table, state.now)
        accepted = before.may_correct and not state.may_correct and state.rows != before.rows
        if (
            accepted
            or (before.dice_input.guess and not state.dice_input.guess)
            or any(isinstance(fact, TurnEnded) for fact in facts)
        ):
            yield Close(everything=True)  # a question about this turn must not be answered in the next
        self._held_sound = sound_of(before, state, facts) or self._held_sound
        yield from self._sound_that_was_held()
        if self.presentation.flourish is not was and (sound := sound_of_flourish(self.presentation)):
            yield sound

    def menu(self) -> Iterator[Item]:
        from shutbox.games.shut.ui import menu

        return menu.items(self._latest, self.coach, self._roster)

    def deadline(self) -> Millis:
        return min(self.coach.due, self.presentation.deadline, self._opponent.deadline, self._ask_at)

    def _sound_that_was_held(self) -> Effects:
        if self._held_sound and not self.presentation.is_tumbling:
            sound, self._held_sound = self._held_sound, None
            yield sound

    def _pressed(self, button: Button, now: Millis) -> Effects:
        state = self._latest()
        if self._hurries_the_box(button):
            self._opponent.hurry(state, now)
            self._hurried_at = now
            yield Sound.CLICK
            yield from filter(None, [self._opponent.act(state, now)])
        elif now < self._hurried_at + STILL_HURRYING_MS and state.table.match and state.table.match.over:
            self._hurried_at = now  # someone who is still pressing must not clear the winner away
        else:
            yield from {Button.ROLL: self._roll, Button.NEXT: self._next, Button.BACK: self._back}[button](
                now
            )

    def _hurries_the_box(self, button: Button) -> bool:
        """Returns whether this press hurries the opponent.

        Between turns, NEXT and BACK keep their usual uses.
        """
        state = self._latest()
        signs = button == Button.NEXT and self.presentation.invites_initials(state)
        return state.awaits_the_box and not signs and (button != Button.BACK or bool(state.table.turn))

    def _roll(self, now: Millis) -> Effects:
        yield from self._clear_for_a_new_visitor()
        state = self._latest()
        if state.thrower == "box":
            yield RollDice(state.dice)
        elif state.thrower == "keys":
            yield from self._key_in()
        else:
            self._announce("throw", now)
            yield Sound.CLICK

    def _clear_for_a_new_visitor(self) -> Effects:
        if self._latest().awaits_a_new_visitor:
            yield commands.BeginOwnTurn()

    def _next(self, now: Millis) -> Effects:
        from shutbox.games.shut.ui import menu, setup_menu

        state = self._latest()
        yield Sound.CLICK
        if self.presentation.invites_initials(state):
            self.presentation = replace(self.presentation, asked_to_sign=True)
            yield Open(menu.ask_initials(state))
        elif state.next_chooses_dice:
            self.presentation = replace(self.presentation, hinting=False)
            yield commands.ChooseDice(1 if state.dice == 2 else 2)
        elif not state.table.in_play:
            yield from (
                ()
                if state.league.call
                else [Open(setup_menu.pick_players(self._latest, self._roster, starts=True))]
            )
        elif state.table.turn and (tiles := sorted(state.sensors_on(state.ruling.row).by_button)):
            flips = [
                does(
                    f"tile-{tile}",
                    _("Tile {tile}").format(tile=tile),
                    Close(),
                    commands.FlipByButton(state.ruling.row, tile),
                )
                for tile in tiles
            ]
            yield from (
                flips[0].choose()
                if len(flips) == 1
                else [Open(Menu("flip", _("Flip which?"), lambda: flips))]
            )

    def _back(self, now: Millis) -> Effects:
        table = self._latest().table
        yield Sound.CLICK
        if table.turn and table.setup.coached:
            self.presentation = replace(self.presentation, hinting=not self.presentation.hinting)
        elif table.match:
            yield Open(Listing("scores", listings.scores(table, self.coach) | listings.rules(table)))
        else:
            yield Open(Listing("rules", listings.rules(table)))

    def _dice(self, event: DiceEvent, now: Millis) -> Effects:
        if _is_a_readers_throw(event):
            yield from self._clear_for_a_new_visitor()
        match event:
            case Thrown(roll, by):
                yield from self._perhaps_ask(commands.Throw(roll, by))
            case DiceMoving(half_entered):
                yield from self._perhaps_ask(commands.BeginThrow())
                if half_entered and self._latest().ruling.may_roll:
                    self._announce(
                        "other_die" if self._latest().dice_allowed == (2,) else "other_die_or_hold", now
                    )
            case Unsure():
                yield from self._perhaps_ask(commands.DoubtThrow())
            case DiceRead(roll, confidence, _, was_thrown):
                yield from self._perhaps_ask(commands.ReadThrow(roll, confidence, was_thrown))

    def _perhaps_ask(self, command: commands.DiceCommand) -> Effects:
        before = self._latest().dice_input.guess
        yield command
        if (state := self._latest()).throw_in_doubt and state.throw_in_doubt is before:
            yield from self._ask_again()
        elif state.dice_input.guess and isinstance(command, commands.ReadThrow | commands.DoubtThrow):
            yield from self._key_in()

    def _ask_again(self) -> Effects:
        from shutbox.games.shut.ui import keypads

        if self._latest().throw_in_doubt and self._latest().position_for_roll("keys"):
            yield Open(keypads.for_throw(self._latest, is_repeated=True))

    def _key_in(self) -> Effects:
        from shutbox.games.shut.ui import keypads

        if self._latest().keys_need_allowing:
            yield commands.AllowKeys()
        if self._latest().keys_need_allowing:  # the lock has asked for the code
            return
        if self._latest().position_for_roll("keys"):
            yield from (Open(keypads.for_throw(self._latest)), Sound.CLICK)
        else:
            yield commands.Throw((), "keys")

    def _announce(self, notice: Notice, now: Millis) -> None:
        self.presentation = self.presentation.announcing(notice, now)


def _is_a_readers_throw(event: DiceEvent) -> bool:
    match event:
        case Thrown(by="reader") | DiceRead(was_thrown=True) | Unsure():
            return True
    return False


def _noted(health: Health) -> Effects:
    failed = health.trouble is not None
    if health.part in READERS:
        yield commands.NoteReader(failed)
    elif health.row and health.tile:
        yield commands.NoteChatter(health.row, health.tile, failed)
    elif health.row:
        yield commands.NoteRow(health.row, failed)
