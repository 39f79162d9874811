"""The keypads for entering real dice: a throw, or what a wrong roll should have been."""

from collections.abc import Callable
from functools import partial

from shutbox.core.language import _
from shutbox.display.activity import Activity
from shutbox.display.keypad import Candidates, Keypad, every_roll
from shutbox.display.menu import Menu, opens
from shutbox.games.shut.play.commands import ChallengeMove, CorrectRoll, RejectGuess, Throw
from shutbox.games.shut.play.state import State
from shutbox.games.shut.play.table import Table


def for_throw(latest: Callable[[], State], is_repeated: bool = False) -> Keypad:
    """Returns the keypad for a throw. `is_repeated` means that an earlier throw is still in doubt."""

    def candidates() -> Candidates:
        return _candidates(latest())

    title = _("Key the first throw in") if is_repeated else _title(latest())
    return Keypad(title, candidates, partial(Throw, by="keys"), [RejectGuess()])


def for_correction(before_roll: Table) -> Activity:
    """Returns the keypad for correcting a roll. It first asks how many dice fell, if that is open."""

    def keypad(count: int) -> Keypad:
        return Keypad(_("What really fell?"), lambda: Candidates((count,)), CorrectRoll)

    allowed = before_roll.rules.dice_allowed(before_roll.current_turn.committed)
    counts = [opens("2", _("Two dice"), partial(keypad, 2)), opens("1", _("One die"), partial(keypad, 1))]
    if len(allowed) == 1:
        return keypad(allowed[0])
    return Menu("how-many-dice", _("How many dice?"), lambda: counts)


def for_challenge(state: State) -> Keypad:
    """Returns the keypad for the roll of a move that the box has followed by its tiles alone."""
    rules = state.table.rules
    allowed = rules.dice_allowed(state.table.current_turn.committed)
    if plays := state.table.current_turn.plays:
        allowed = rules.dice_allowed(plays[-1].standing)
    return Keypad(_("What was thrown?"), lambda: Candidates(allowed), ChallengeMove)


def _title(state: State) -> str:
    if not state.dice_input.guess:
        return _("What did you throw?")
    roll, position = state.dice_input.guess.roll, state.position_for_roll("keys")
    playable = (
        position
        and len(roll) in state.dice_allowed
        and state.table.rules.legal_moves(state.rolling_from(position), roll)
    )
    if playable:
        return _("Right? Then play it")
    return _("Not sure. What fell?")


def _candidates(state: State) -> Candidates:
    """Returns the rolls to offer. If tiles were shut before the roll, it offers both one die and two."""
    allowed, guess = state.dice_allowed, state.dice_input.guess
    fitting = [roll for count in allowed for roll in every_roll(count) if state.fits_tiles_down(roll)]
    if guess and len(guess.roll) in allowed:
        return Candidates(allowed, [tuple(sorted(guess.roll, reverse=True))])
    if guess or state.awaits_keys:
        return Candidates(allowed, fitting)
    return Candidates((state.dice,), fitting)
