"""Borrows WLED lights for an effect, and gives them back as their owner left them."""

from pathlib import Path

from msgspec import Struct

from shutbox.core.language import N_
from shutbox.core.values import replace
from shutbox.integrations.notes import delete_note, read_note, write_note
from shutbox.integrations.wled_link import Link, Reading
from shutbox.integrations.wled_state import (
    EFFECTS,
    NONE,
    UNSAVED_PLAYLIST,
    Effect,
    Json,
    Lights,
    change_between,
    segments_set_by,
    still_shows,
    with_effect,
    without_effect,
)

FADE_IN, FADE_BACK = 2, 7  # These are in tenths of a second.

STREAMING = N_("Another program is streaming to the lights, so the box leaves them alone. Stop that program.")
TIMER = N_("The lights' timer is running, so the box leaves them alone. Switch it off in WLED.")
UNSAVED = N_(
    "The box could not put back the lights' pattern or playlist, so it leaves them alone."
    " Save that as a preset in WLED, and load it."
)
NO_PRESET = N_("WLED did not load that preset, so the box showed its own effect. Check the preset's number.")
PRESET_UNSAFE = N_(
    "Your preset could erase a pattern on the lights, so the box showed its own effect."
    " Save the pattern as a preset in WLED, and load it."
)


class LeftAloneError(Exception):
    """The box must not change the lights at present. The message gives the reason and the cure."""


class Loan(Struct, frozen=True):
    """Records everything that is needed to give the lights back, even after a power cut."""

    url: str
    before: Lights
    borrowed: list[int]  # The box may change only the segments with these ids.
    painter: int = NONE  # This preset paints the patterns of the borrowed segments that were frozen.
    presets: dict[int, Lights | None] = {}  # Each preset that was sent has the state that it made, if known.


class Borrower:
    """Shows effects on one set of lights, and undoes them. It keeps its loan in the file `note`, if any."""

    def __init__(self, link: Link, url: str, note: Path | None) -> None:
        self._link, self._url, self._note = link, url, note
        self._noted = read_note(note, Loan) if note else None
        self._loan = self._noted
        self._shown: Lights | None = None  # This is None if a failure or a restart has left it in doubt.

    @property
    def has_lights(self) -> bool:
        """Returns whether the lights may still be showing an effect."""
        return self._loan is not None

    def show(self, effect: Effect, preset: int) -> str:
        """Shows the owner's preset, or the effect if `preset` is 0.

        If it had to show the effect in place of a preset, it returns the reason.
        """
        reading = self._read()
        if reading.has_timer:
            raise LeftAloneError(TIMER)
        current = reading.lights
        loan = self._borrow(current)
        spares_a_pattern = len(loan.borrowed) < len(loan.before.segments)
        if preset and not spares_a_pattern:
            current = self._show_preset(loan, preset, current)
            if preset in (current.preset, current.playlist) or self._link.saved_preset(preset):
                return ""
            self._show_effect(self._loan or loan, effect, current)
            return NO_PRESET
        self._show_effect(loan, effect, current)
        if preset:
            return PRESET_UNSAFE
        return ""

    def give_back(self) -> None:
        """Undoes the effect, and keeps any change that the owner has made since it began."""
        current = self._read().lights
        if self._loan and (wanted := self._owners_state(self._loan, current)):
            self._shown = None
            self._restore(self._loan, current, wanted)
        self._loan = self._shown = None

    def discard_note(self) -> None:
        """Deletes the note, unless the lights have yet to be given back."""
        if self._note and self._noted and not self._loan:
            delete_note(self._note)
            self._noted = None

    def _read(self) -> Reading:
        shown, self._shown = self._shown, None  # Lights that fail to answer may be restarting.
        reading = self._link.read()
        self._shown = shown
        if reading.is_streamed_to:
            raise LeftAloneError(STREAMING)
        return reading

    def _borrow(self, current: Lights) -> Loan:
        """Works out what must be put back, and which segments can be changed without losing a pattern."""
        before, painter, painted = current, NONE, set()
        if self._loan and (wanted := self._owners_state(self._loan, current)):
            before, painter, painted = wanted, self._loan.painter, _to_repaint(self._loan, wanted)
        elif current.frozen and current.is_on and current.preset != NONE and current.playlist == NONE:
            painter = current.preset
            settings = segments_set_by(self._link.saved_preset(painter), current)
            painted = {id for id, segment in settings.items() if "i" in segment}
        spared = before.frozen - painted
        borrowed = [id for id in before.segments if id not in spared]
        would_thaw = spared and not current.is_on  # WLED unfreezes every segment when it is switched on.
        if not borrowed or would_thaw or before.playlist == UNSAVED_PLAYLIST:
            raise LeftAloneError(UNSAVED)
        loan = Loan(self._url, before, borrowed, painter)
        if self._noted and _is_same_loan(self._noted, loan):
            return replace(loan, presets=self._noted.presets)
        return loan

    def _show_effect(self, loan: Loan, effect: Effect, current: Lights) -> None:
        self._keep(loan)
        shown = with_effect(loan.before, effect, loan.borrowed)
        if change := change_between(current, shown):
            self._link.send(change | {"tt": FADE_IN})
        self._shown = shown

    def _show_preset(self, loan: Loan, preset: int, current: Lights) -> Lights:
        """Asks for a preset, and returns the state that follows."""
        self._keep(replace(loan, presets={preset: None} | loan.presets))
        self._link.send({"ps": preset})
        shown = self._link.wait_for_preset(preset)
        if preset in (shown.preset, shown.playlist) and not loan.presets.get(preset):
            self._keep(replace(loan, presets=loan.presets | {preset: shown}))
        may_load_later = (shown.preset, shown.segments) == (current.preset, current.segments)
        if not may_load_later:
            self._shown = shown
        return shown

    def _keep(self, loan: Loan) -> None:
        """Records a loan before the lights are changed. To spare the card, it writes only what is new."""
        self._loan, self._shown = loan, None
        if self._noted and _is_same_loan(self._noted, loan) and self._noted.presets == loan.presets:
            return
        self._noted = loan
        if self._note:
            write_note(self._note, loan)

    def _owners_state(self, loan: Loan, current: Lights) -> Lights | None:
        """Returns the state that the owner would have without the effect, or None if no effect is left."""
        shown = self._shown or self._recognise(loan, current)
        if not shown:
            return None
        if self._is_playing(shown.playlist, current):
            was_adjusted = current.preset == NONE  # A change by the owner makes WLED forget the entry.
            shown = replace(current, overall=shown.overall) if was_adjusted else current
        chosen = None
        has_new_preset = current.preset not in (NONE, shown.preset)
        if has_new_preset or current.playlist not in (NONE, shown.playlist):
            chosen = self._link.saved_preset(current.preset)
        return without_effect(loan.before, shown, current, chosen)

    def _recognise(self, loan: Loan, current: Lights) -> Lights | None:
        """Returns the state that the box made, if the lights still show one of its effects."""
        for preset, shown in loan.presets.items():
            if preset == current.preset:
                return current
            if preset == current.playlist:
                return shown or current
            if shown and self._is_playing(shown.playlist, current):
                return shown
        candidates = [with_effect(loan.before, effect, loan.borrowed) for effect in EFFECTS.values()]
        candidates += [shown for shown in loan.presets.values() if shown and current.preset == NONE]
        return next((shown for shown in candidates if still_shows(loan.before, shown, current)), None)

    def _is_playing(self, playlist: int, current: Lights) -> bool:
        """Returns whether the lights are running a playlist, or have stopped where it ends."""
        if playlist == NONE:
            return False
        if current.playlist != NONE:
            return current.playlist == playlist
        saved = self._link.saved_preset(playlist).get("playlist")
        if not isinstance(saved, dict) or not isinstance(saved.get("ps"), list):
            return False
        return current.preset in [*saved["ps"], saved.get("end")]

    def _restore(self, loan: Loan, current: Lights, wanted: Lights) -> None:
        to_repaint = _to_repaint(loan, wanted)
        if current.preset == loan.painter:  # The pattern is whole, and WLED does not load a preset twice.
            to_repaint = set()
        change = change_between(current, wanted, to_blank=to_repaint)
        if wanted.playlist != NONE and (wanted.playlist != current.playlist or "seg" in change):
            self._resume_playlist(change, wanted)
        elif to_repaint and wanted.is_on:  # WLED drops every pattern when it is next switched on.
            self._link.send(change | {"ps": loan.painter})
            painted = self._link.wait_for_preset(loan.painter)
            self._set(change_between(painted, wanted), wanted.preset)
        elif change:
            self._set(change, wanted.preset)
        elif wanted.preset not in (NONE, current.preset):
            self._link.send({"ps": wanted.preset})

    def _set(self, change: Json, preset: int) -> None:
        """Sends a change. WLED takes "pd" as the number of the preset that the new settings amount to."""
        if change and preset != NONE:
            self._link.send(change | {"tt": FADE_BACK, "pd": preset})
        elif change:
            self._link.send(change | {"tt": FADE_BACK})

    def _resume_playlist(self, change: Json, wanted: Lights) -> None:
        """Starts a playlist again, and then restores any brightness or off state that the owner set."""
        self._link.send(change | {"tt": FADE_BACK, "ps": wanted.playlist})
        playing = self._link.wait_for_preset(wanted.playlist)
        was_adjusted = wanted.preset == NONE or not wanted.is_on
        if was_adjusted:
            self._set(change_between(playing, replace(playing, overall=wanted.overall)), NONE)


def _to_repaint(loan: Loan, wanted: Lights) -> set[int]:
    """Returns the ids of the borrowed segments whose patterns are wanted back."""
    frozen = loan.before.frozen.intersection(loan.borrowed)
    return {id for id in frozen if wanted.segments.get(id) == loan.before.segments[id]}


def _is_same_loan(old: Loan, new: Loan) -> bool:
    """Returns whether two loans put back the same thing. All entries of one playlist count as the same."""
    if (old.borrowed, old.painter) != (new.borrowed, new.painter):
        return False
    if new.before.playlist != NONE and NONE not in (old.before.preset, new.before.preset):
        return old.before.playlist == new.before.playlist
    return old.before == new.before
