"""Shut the Box as an activity: takes events to the referee, and gives the buttons their meaning."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from shutbox.activity import Activity, Close, Effects, Game, Item, Open, RollDice, View
from shutbox.console.menu import Sheet, confirm
from shutbox.console.players import PlayerPicker
from shutbox.console.resume import ResumeOffer
from shutbox.events import (
    Button,
    DiceMoving,
    Event,
    Flipped,
    Health,
    Millis,
    Pressed,
    Sound,
    Thrown,
    Tick,
    Unsure,
)
from shutbox.games.shut.presenter import Presenter
from shutbox.games.shut.real_dice import Permits, RealDice
from shutbox.games.shut.referee import Referee
from shutbox.games.shut.setup_menu import SetupMenu
from shutbox.games.shut.verdict import Verdict


class ShutTheBox(Game):
    def __init__(self, referee: Referee, permits: Permits) -> None:
        self.referee = referee
        self._presenter = Presenter(referee)
        self._setup = SetupMenu(referee, coach_allowed=referee.table.coach)
        self._dice = RealDice(referee, permits)
        self._names = referee.table.terms.players

    @property
    def in_play(self) -> bool:
        return self.referee.table.in_play

    def handle(self, event: Event, now: Millis) -> Effects:
        match event:
            case Flipped(standing):
                yield from self.referee.flipped(standing, now)
            case Thrown(roll, by):
                self._dice.note(event)
                yield from self.referee.thrown(roll, by, now)
            case DiceMoving(half_entered):
                yield from self.referee.dice_moving(now, half_entered)
            case Unsure():
                yield from self._dice.unsure(event, self._presenter.dice_chosen, now)
            case Health():
                self._dice.note(event)
            case Tick():
                yield from self.referee.tick(now)
                self._presenter.tick(now)
            case Pressed(button):
                yield from self._pressed(button, now)

    def view(self, now: Millis) -> View:
        return self._presenter.view(now)

    def deadline(self) -> Millis:
        return min(self.referee.deadline(), self._presenter.deadline())

    def menu(self) -> Iterator[Item]:
        referee, presenter = self.referee, self._presenter
        if self.in_play or referee.correctable:
            yield from self._dice.items()
        if not self.in_play:
            count = str(len(referee.table.terms.players))
            yield Item("Players", lambda now: iter([Close(), self._pick_players()]), count)
            yield from self._setup.items()
            if not referee.correctable:
                yield from self._dice.items()
        yield Item("Rules in force", lambda now: iter([Open(Sheet(presenter.rules()))]))
        if referee.table.match:
            yield Item("Scores", lambda now: iter([Open(Sheet(presenter.scores()))]))
        if self.in_play:
            yield confirm("Give up turn", "Score the tiles left?", referee.give_up)
            yield confirm("New match", "Leave this match?", referee.forfeit)

    def resume_offer(self) -> Activity:
        referee = self.referee

        def carried_on() -> bool:
            some_down = referee.standing != referee.table.rules.all_tiles
            return some_down and referee.ruling.verdict not in (Verdict.FOUL, Verdict.RESET)

        return ResumeOffer(referee.table.player, referee.forfeit, carried_on)

    def state(self) -> dict[str, Any]:
        referee, table = self.referee, self.referee.table
        roll, match = table.current_turn.roll, table.match
        return {
            "verdict": referee.ruling.verdict.value,
            "open": sorted(referee.standing),
            "roll": list(roll) if roll else None,
            "dice_allowed": list(referee.dice_allowed),
            "fix": {"lift": sorted(referee.ruling.lift), "shut": sorted(referee.ruling.shut)},
            "player": table.player,
            "turns": [{"player": turn.player, "score": turn.score} for turn in match.turns] if match else [],
            "winners": list(match.winners) if match else [],
            "over": bool(match and match.over),
            "chips": dict(table.chips.chips),
            "pool": table.chips.pool,
        }

    def _pressed(self, button: Button, now: Millis) -> Effects:
        referee, presenter = self.referee, self._presenter
        if button == Button.ROLL and referee.thrower == "box":
            yield RollDice(presenter.dice_chosen)
        elif button == Button.ROLL and referee.thrower == "keys":
            yield from self._dice.key_in(presenter.dice_chosen, now)
        elif button == Button.ROLL:
            yield from self._dice.no_keys(now)
        elif button == Button.NEXT and not self.in_play:
            yield from (self._pick_players(), Sound.CLICK)
        elif button == Button.NEXT and len(referee.dice_allowed) > 1:
            presenter.choose_other_dice()
            yield Sound.CLICK
        elif button == Button.BACK and referee.table.turn and referee.table.coached:
            presenter.toggle_hint()
            yield Sound.CLICK
        elif button == Button.BACK:
            pages = (presenter.scores() if referee.table.match else {}) | presenter.rules()
            yield from (Open(Sheet(pages)), Sound.CLICK)

    def _pick_players(self) -> Open:
        referee = self.referee

        def seat(players: tuple[str, ...], now: Millis) -> None:
            table = referee.table
            referee.set_table(table.agreed(table.rules, replace(table.terms, players=players)), now)

        return Open(PlayerPicker(self._names, len(referee.table.terms.players), seat))
