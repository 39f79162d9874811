"""NEXT runs through the answers, ROLL gives one, and BACK takes it back."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from shutbox.core.events import Button, Event, Millis, Pressed, Sound
from shutbox.core.facts.common import Fact, MatchEnded, Skipped, TurnEnded
from shutbox.core.facts.liars import BidMade
from shutbox.core.language import N_, Translated, _, shown_name
from shutbox.display.activity import Activity, Effects, Open, View
from shutbox.display.canvas import Named
from shutbox.display.menu import Item, Line, Listing, choice, confirm, grouped, is_next, opens
from shutbox.display.player_picker import PlayerPicker
from shutbox.games.game import Roster
from shutbox.games.liars.play import commands
from shutbox.games.liars.play.state import State
from shutbox.games.liars.ui import screens
from shutbox.games.liars.ui.describing import describe
from shutbox.games.name_picker import NamePicker

ON_OR_OFF = Translated({False: N_("Off"), True: N_("On")})
OPTIONS: dict[commands.Option, tuple[str, Mapping[Any, str]]] = {
    "dice": (N_("Dice each"), {count: str(count) for count in range(1, 7)}),
    "wild_ones": (N_("Wild ones"), ON_OR_OFF),
    "spot_on": (N_("Spot on"), ON_OR_OFF),
    "aloud": (N_("Bids"), Translated({False: N_("On the box"), True: N_("Aloud")})),
    "odds": (N_("Show odds"), ON_OR_OFF),
}
HOW_TO_PLAY = (
    N_("Bid on everyone's dice."),
    N_("Raise, or call Liar!"),
    N_("Wrong loses a die."),
    N_("Last with dice wins."),
)


class Controller:
    """Turns presses into commands. It keeps only which answer is lit, and `latest` gives it the state."""

    def __init__(self, latest: Callable[[], State], roster: Roster) -> None:
        self._latest, self._roster, self._place = latest, roster, 0
        self.news_at: Millis | None = None  # when the latest bid, call or result came

    def handle(self, event: Event) -> Effects:
        state = self._latest()
        answers = state.prompt.options() if state.prompt else []
        if is_next(event) and answers:
            self._place = (self._place + 1) % len(answers)
            yield Sound.CLICK
        elif event == Pressed(Button.NEXT) and not state.in_play:
            yield from (Sound.CLICK, Open(self._pick_players(starts=True)))
        elif event == Pressed(Button.ROLL):
            begin = commands.BeginRound() if state.in_play else commands.BeginMatch()
            yield from (Sound.CLICK, commands.GiveAnswer(answers[self._place]) if answers else begin)
        elif event == Pressed(Button.BACK) and state.in_play and len(state.prompts) == 1:
            yield Sound.CLICK
        elif event == Pressed(Button.BACK):
            yield from (Sound.CLICK, commands.TakeBack() if state.in_play else Open(_rules(state)))

    def follow(self, before: State, facts: Sequence[Fact], now: Millis) -> Effects:
        """Yields the sounds that follow a command."""
        if self._latest().prompt != before.prompt:
            self._place, prompt = 0, self._latest().prompt
            is_called = prompt and prompt.asks == "reveal" and not facts
            is_news = is_called or any(
                isinstance(fact, BidMade | TurnEnded | Skipped | MatchEnded) for fact in facts
            )
            self.news_at = now if is_news else None
        if facts and isinstance(facts[-1], TurnEnded | MatchEnded):
            yield Sound.WIN if isinstance(facts[-1], MatchEnded) else Sound.TURN_OVER

    def view(self) -> View:
        return screens.screen(self._latest(), describe(self._latest()), self._place)

    def menu(self) -> Iterator[Item]:
        state = self._latest()
        if not state.in_play:
            yield opens(
                "players",
                _("Players"),
                partial(self._pick_players, starts=False),
                str(len(state.options.seats)),
            )
        options = (
            choice(
                option, _(label), getattr(state.options, option), names, partial(commands.SetOption, option)
            )
            for option, (label, names) in OPTIONS.items()
            if not (option in commands.RULES and state.in_play)
        )
        yield from grouped("setup", options)
        if state.in_play:
            gone = {"out": _("out"), "left": _("left")}
            cups = [
                Line(each.name, gone.get(each.status, str(each.score))) for each in describe(state).standings
            ]
            yield opens("dice-left", _("Dice left"), lambda: Listing("dice-left", {_("Dice left"): cups}))
            question = Named(_("Has {} left?"), shown_name(state.round.player.name))
            skip = confirm("skip", _("Skip player"), question, commands.SkipPlayer())
            leave = confirm("new-match", _("New match"), _("Leave this match?"), commands.Forfeit())
            yield from grouped("this-match", [skip, leave])

    def _pick_players(self, starts: bool) -> Activity:
        if self._roster():
            return NamePicker(self._roster, commands.SeatPlayers, fewest=2)
        return PlayerPicker(
            lambda: len(self._latest().options.seats), commands.SetPlayers, starts=starts, fewest=2
        )


def _rules(state: State) -> Listing:
    options = [
        Line(_(label), names[getattr(state.options, option)]) for option, (label, names) in OPTIONS.items()
    ]
    pages = {
        _("Liar's Dice"): [Line(_(line)) for line in HOW_TO_PLAY],
        _("Rules in force"): [*options, Line(_("Menu"), _("Hold BACK"))],
    }
    return Listing("rules", pages)
