"""Shut the Box as an activity: takes events to the referee, and gives the buttons their meaning."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

from shutbox.activity import Activity, Close, Effects, Game, Item, Open, RollDice, View
from shutbox.console.menu import Sheet, confirm
from shutbox.console.players import PlayerPicker
from shutbox.console.resume import ResumeOffer
from shutbox.events import Button, DiceMoving, Event, Flipped, Millis, Pressed, Sound, Thrown, Tick
from shutbox.games.shut import sheets, views
from shutbox.games.shut.referee import Referee
from shutbox.games.shut.verdict import Verdict


class ShutTheBox(Game):
    def __init__(self, referee: Referee) -> None:
        self.referee = referee
        self._names = referee.table.terms.players
        self._prefers_one_die = False

    @property
    def in_play(self) -> bool:
        return self.referee.table.in_play

    def handle(self, event: Event, now: Millis) -> Effects:
        match event:
            case Flipped(standing):
                yield from self.referee.flipped(standing, now)
            case Thrown(roll, by):
                yield from self.referee.thrown(roll, by, now)
            case DiceMoving():
                yield from self.referee.dice_moving(now)
            case Tick():
                yield from self.referee.tick(now)
            case Pressed(button):
                yield from self._pressed(button)
        if self.referee.table.turn is None:
            self._prefers_one_die = False

    def view(self, now: Millis) -> View:
        return views.view(self.referee, self._dice_chosen)

    def deadline(self) -> Millis:
        return self.referee.deadline()

    def menu(self) -> Iterator[Item]:
        referee = self.referee
        if not self.in_play:
            yield Item(
                "Players",
                lambda now: iter([Close(), self._pick_players()]),
                str(len(referee.table.terms.players)),
            )
        yield Item("Rules in force", lambda now: iter([self._rules()]))
        if self.in_play:
            yield Item("Scores", lambda now: iter([self._scores()]))
            if referee.thrower != "box" and referee.ruling.may_roll:
                yield confirm("Stray die", "Did a die leave the tray?", referee.stray_die)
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
            "turns": [asdict(turn) for turn in match.turns] if match else [],
            "winners": list(match.winners) if match else [],
            "over": bool(match and match.over),
        }

    @property
    def _dice_chosen(self) -> int:
        allowed = self.referee.dice_allowed
        # Two dice cannot make 1, so nobody who is left with that tile alone wants them.
        return min(allowed) if self._prefers_one_die != (self.referee.standing == {1}) else max(allowed)

    def _pressed(self, button: Button) -> Effects:
        referee = self.referee
        if button == Button.ROLL and referee.thrower == "box":
            yield RollDice(self._dice_chosen)
        elif button == Button.NEXT and not self.in_play:
            yield from (self._pick_players(), Sound.CLICK)
        elif button == Button.NEXT and referee.ruling.may_roll and len(referee.dice_allowed) > 1:
            self._prefers_one_die = not self._prefers_one_die
            yield Sound.CLICK
        elif button == Button.BACK and referee.table.turn is None:
            yield from (self._scores() if referee.table.last else self._rules(), Sound.CLICK)

    def _rules(self) -> Open:
        return Open(Sheet("Rules in force", sheets.rules_in_force(self.referee.table)))

    def _scores(self) -> Open:
        return Open(Sheet("Scores", sheets.standings(self.referee.table)))

    def _pick_players(self) -> Open:
        referee = self.referee

        def seat(players: tuple[str, ...], now: Millis) -> None:
            table = referee.table
            referee.set_table(table.agreed(table.rules, replace(table.terms, players=players)), now)

        return Open(PlayerPicker(self._names, len(referee.table.terms.players), seat))
