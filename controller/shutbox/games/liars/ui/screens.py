"""How Liar's Dice is drawn."""

from shutbox.core.language import N_, Translated, _, ngettext, shown_name
from shutbox.display import widgets
from shutbox.display.activity import View
from shutbox.display.canvas import HEADLINE, STRONG, WIDTH, Canvas, Named, Text, shortened
from shutbox.display.fonts import LARGE
from shutbox.games.description import Description
from shutbox.games.liars.play.prompt import Answer, Prompt, Showdown
from shutbox.games.liars.play.state import State
from shutbox.rules.liars import Bid
from shutbox.rules.seats import Player

FACE_NAMES = N_("one"), N_("two"), N_("three"), N_("four"), N_("five"), N_("six")
FACE_PLURALS = N_("ones"), N_("twos"), N_("threes"), N_("fours"), N_("fives"), N_("sixes")
LABELS: Translated[Answer] = Translated(
    {"liar": N_("Liar!"), "spot on": N_("Spot on"), "no": N_("No"), "yes": N_("Yes")}
)


class QuestionScreen(View, frozen=True):
    """The options run along the middle, with the chosen one first."""

    header_rows = 44

    id: str
    title: str
    note: str
    above: str
    options: tuple[str | int, ...]  # a number is drawn as a die
    below: str

    def draw(self, canvas: Canvas) -> None:
        widgets.heading(canvas, self.title, self.note)
        canvas.text(self.above, 11)
        left = 0
        for place, option in enumerate(self.options):
            label = shortened(option, LARGE, WIDTH - 8) if isinstance(option, str) else ""
            width = max(LARGE.width(label) + 8, 0 if label else widgets.DIE + 4)
            if left + width > WIDTH:
                break
            if isinstance(option, int):
                widgets.dice(canvas, [option], left + 2, 23)
                canvas.note(_(FACE_NAMES[option - 1]), 32)
            canvas.text(label, 27, (LARGE,), left=left + 4)
            if place == 0:
                canvas.invert(0, 21 + bool(label), width, 44 - bool(label))
            left += width + 1
        widgets.hint(canvas, self.below, 45)
        widgets.button_bar(canvas, roll=_("ok"), next=_("on"), back=_("undo"))


class NewsScreen(View, frozen=True):
    """Shows a result or an invitation, in three lines."""

    id: str
    above: Text
    headline: Text
    below: Text
    buttons: tuple[tuple[str, str], ...]

    def draw(self, canvas: Canvas) -> None:
        widgets.hint(canvas, self.above, 1)
        canvas.text(self.headline, 17, HEADLINE, align="centre")
        canvas.text(self.below, 40, STRONG, align="centre")
        widgets.button_bar(canvas, **dict(self.buttons))


def spoken(bid: Bid) -> str:
    return f"{bid.count} {_(FACE_NAMES[bid.face - 1]) if bid.count == 1 else _plural(bid.face)}"


def screen(state: State, moment: Description, place: int) -> View:
    """Returns the screen for a state. `place` is the position of the answer that is lit."""
    prompt, idle_buttons = state.prompt, (("next", _("players")), ("back", _("rules")))
    if prompt is None:
        cups = _("{count} players, a cup each").format(count=len(state.options.seats))
        return NewsScreen("start", cups, _("Liar's Dice"), _("Press ROLL to start"), idle_buttons)
    if prompt.asks != "result":
        return _question(prompt, place, state.options.odds)
    found, last = _found(prompt.showdown) if prompt.showdown else "", moment.last
    has_left = Named(_("{} has left"), last.player) if last and last.ending == "left" else None
    if moment.winners:
        return NewsScreen(
            "result",
            has_left or found,
            Named(_("{} wins!"), moment.winners[0]),
            _("Press ROLL to play again"),
            idle_buttons,
        )
    loss = _("{} is out") if last and last.ending == "out" else _("{} loses a die")
    headline = Named(loss, last.player) if last and not has_left else _("Shake again")
    buttons = (("roll", _("continue")), ("back", _("undo")))
    return NewsScreen("result", has_left or found, headline, Named(_("{} opens"), moment.actor), buttons)


def _found(showdown: Showdown) -> str:
    if showdown.call == "liar":
        return _("Bid {bid}, found {count}").format(bid=spoken(showdown.bid), count=showdown.count)
    if showdown.count == showdown.bid.count:
        return _("Spot on! {bid}").format(bid=spoken(showdown.bid))
    return _("Not spot on: {count}, not {other}").format(count=showdown.count, other=showdown.bid.count)


def _question(prompt: Prompt, place: int, odds: bool) -> QuestionScreen:
    table, options = prompt.round, prompt.options()
    standing = _("Bid: {bid}").format(bid=spoken(table.bid)) if table.bid else ""
    chance = (
        _(", {chance} true").format(chance=f"{min(max(table.chance, 0.01), 0.99):.0%}")
        if odds and table.chance is not None
        else ""
    )
    wild = (
        _("Ones are wild")
        if table.ones_are_wild
        else _("Nothing is wild now")
        if table.rules.wild_ones
        else ""
    )
    title, above, below = {
        "who": (_("Bid aloud"), _("Whose bid was called?"), wild),
        "count": (
            shown_name(table.player.name),
            standing + chance or _("Bid how many dice?"),
            wild or (_("Call, or raise to how many?") if standing else ""),
        ),
        "face": (shown_name(table.player.name), _("{count} of which face?").format(count=prompt.count), wild),
        "ones": (standing, _("Did anyone bid on ones?"), ""),
        "call": (shown_name(table.player.name), _("{standing}. The call?").format(standing=standing), ""),
        "reveal": (
            _("Lift the cups"),
            _("How many {faces}?").format(faces=_plural(table.bid.face) if table.bid else ""),
            _whether_ones_count(prompt),
        ),
    }[prompt.asks]
    shown = tuple(_shown(option, prompt) for option in options[place:] + options[:place])
    return QuestionScreen(
        prompt.asks, title, ngettext("{count} die", "{count} dice", table.dice), above, shown, below
    )


def _shown(answer: Answer, prompt: Prompt) -> str | int:
    if isinstance(answer, int):
        return answer if prompt.asks == "face" else str(answer)
    return shown_name(answer.name) if isinstance(answer, Player) else LABELS[answer]


def _whether_ones_count(prompt: Prompt) -> str:
    if prompt.round.bid and prompt.round.bid.face == 1:
        return _("Nothing else counts")
    return _("Count the ones too") if prompt.round.ones_are_wild else _("Ones do not count")


def _plural(face: int) -> str:
    return _(FACE_PLURALS[face - 1])
