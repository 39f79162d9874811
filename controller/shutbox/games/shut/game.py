"""Shut the Box as an activity: passes each event on, and gives the buttons their meaning."""

from collections.abc import Iterator
from typing import Any

from shutbox.activity import Activity, Close, Effects, Game, Item, Open, RollDice, Show, View
from shutbox.console.menu import Sheet, confirm, opens
from shutbox.console.resume import ResumeOffer
from shutbox.events import (
    Button,
    DiceMoving,
    Event,
    Flipped,
    Health,
    HighScores,
    Millis,
    Pressed,
    Sound,
    Thrower,
    Thrown,
    Tick,
    Unsure,
)
from shutbox.facts import Record
from shutbox.games.shut import report
from shutbox.games.shut.demonstration import Demonstration
from shutbox.games.shut.high_scores import Board
from shutbox.games.shut.memory import Memory
from shutbox.games.shut.presenter import Presenter
from shutbox.games.shut.real_dice import Permits, RealDice
from shutbox.games.shut.referee import Referee
from shutbox.games.shut.replay import Diary, Replay
from shutbox.games.shut.sensors import Sensors
from shutbox.games.shut.setup_menu import SetupMenu
from shutbox.games.shut.table import Table
from shutbox.games.shut.verdict import Verdict
from shutbox.rules.house import Roll, Tiles
from shutbox.rules.match import Terms
from shutbox.rules.presets import under


class ShutTheBox(Game):
    name, title = "shut", "Shut the Box"
    takes_throws = True

    def __init__(
        self,
        settings: Table,
        memory: Memory | None,
        sensed: Tiles,
        thrower: Thrower,
        permits: Permits,
        now: Millis,
    ) -> None:
        memory = memory.under(settings) if memory else Memory(settings, settings)
        self._settings, self._settings_followed = settings, memory.settings
        self.referee = referee = Referee(memory.table, sensed, thrower, now)
        self._sensors = Sensors(referee, sensed, memory.by_button)
        self._diary, self._board = Diary(memory.moments), Board(referee)
        self._presenter = Presenter(referee, self._board)
        self._setup = SetupMenu(referee, settings)
        self._dice = RealDice(referee, permits)
        referee.on_record = self._recorded

    @property
    def in_play(self) -> bool:
        return self.referee.table.in_play

    @property
    def board(self) -> str:
        return self.referee.table.board

    @property
    def wants_lock(self) -> bool:
        return self.referee.table.preset == "pub"

    @property
    def on_a_stand(self) -> bool:
        return self.referee.table.preset == "fair"

    def walked_off(self, now: Millis) -> Effects:
        if self.on_a_stand:
            yield from self.referee.forfeit(now) if self.in_play else ()
            table = self.referee.table
            self.referee.set_table(table.agreed(table.rules, under("fair", table.rules, table.terms)[1]), now)

    def demonstration(self, now: Millis) -> Show | None:
        if not self.on_a_stand:
            return None
        table = Table(self.referee.table.rules, Terms(players=("Demo",)), coach=self.referee.table.coach)
        return Demonstration(
            ShutTheBox(table, None, table.rules.all_tiles, "box", Permits(), now), table.rules
        )

    def handle(self, event: Event, now: Millis) -> Effects:
        match event:
            case Flipped(sensed):
                self._sensors.sense(sensed)
            case Thrown(roll, by):
                self._dice.note(event)
                yield from self.referee.thrown(roll, by, now)
            case DiceMoving(half_entered):
                yield from self.referee.dice_moving(now, half_entered)
            case Unsure():
                yield from self._dice.unsure(event, self._presenter.dice_chosen, now)
            case Health():
                self._dice.note(event)
                self._sensors.note(event)
            case HighScores():
                self._board.note(event)
            case Tick():
                yield from self.referee.tick(now)
                self._presenter.tick(now)
            case Pressed(button):
                yield from self._pressed(button, now)
        yield from self._follow_the_tiles(now)

    def view(self, now: Millis) -> View:
        return self._presenter.view(now)

    def deadline(self) -> Millis:
        return min(self.referee.deadline(), self._presenter.deadline(), self._sensors.deadline())

    def menu(self) -> Iterator[Item]:
        referee, presenter = self.referee, self._presenter
        dice_first = self.in_play or referee.correctable
        yield from self._sensors.urgent_items()
        yield from self._dice.items() if dice_first else ()
        if not self.in_play:
            count = str(len(referee.table.terms.players))
            yield Item("Players", lambda now: iter([Close(), self._setup.pick_players()]), count)
            yield from self._setup.items()
        yield opens("Rules in force", lambda: Sheet(presenter.rules()))
        if referee.table.match:
            yield opens("Scores", lambda: Sheet(presenter.scores()))
        if self.in_play:
            yield confirm("Give up turn", f"End {referee.table.player}'s turn?", referee.give_up)
            leaving = "Forfeit? The pool stays" if referee.table.chips.pool else "Leave this match?"
            yield confirm("New match", leaving, referee.forfeit, guarded=True)
            if len(referee.table.current_match.seats) > 1:
                yield confirm("Skip player", f"Has {referee.table.player} left?", referee.skip, guarded=True)
        if moments := self._diary.moments:
            yield opens("Last turn", lambda: Replay(moments, referee.table.rules.tiles))
        yield from self._board.items()
        yield from () if dice_first else self._dice.items()
        yield self._sensors.item()

    def resume_offer(self) -> Activity:
        referee = self.referee

        def answers(event: Event) -> bool:
            if isinstance(event, Pressed):
                return (
                    event.button == Button.ROLL and referee.ruling.may_roll and len(referee.dice_allowed) == 1
                )
            some_down = referee.standing != referee.table.rules.all_tiles
            return some_down and referee.ruling.verdict not in (Verdict.FOUL, Verdict.RESET)

        return ResumeOffer(self, referee.forfeit, answers)

    def state(self, now: Millis) -> dict[str, Any]:
        for_the_crowd = report.for_the_crowd(self.referee, self._board) | self._presenter.commentary(now)
        return report.position(self.referee) | for_the_crowd

    def snapshot(self) -> Memory:
        return Memory(
            self.referee.table, self._settings_followed, dict(self._sensors.by_button), self._diary.moments
        )

    def _pressed(self, button: Button, now: Millis) -> Effects:
        referee, presenter = self.referee, self._presenter
        if button == Button.ROLL:
            dice = presenter.dice_chosen
            yield from [RollDice(dice)] if referee.thrower == "box" else self._dice.roll_pressed(dice, now)
        elif button == Button.NEXT:
            yield Sound.CLICK
            yield from self._next(now)
        elif referee.table.turn and referee.table.coached:
            presenter.toggle_hint()
            yield Sound.CLICK
        else:
            pages = (presenter.scores() if referee.table.match else {}) | presenter.rules()
            yield from (Open(Sheet(pages)), Sound.CLICK)

    def _next(self, now: Millis) -> Effects:
        if self._board.invites:
            yield from self._board.ask_initials(now)
        elif not self.in_play:
            yield self._setup.pick_players()
        elif self._sensors.takes_next:
            yield from self._sensors.flip(now)
        elif len(self.referee.dice_allowed) > 1:
            self._presenter.choose_other_dice()

    def _follow_the_tiles(self, now: Millis) -> Effects:
        referee, before, standing = self.referee, self.referee.standing, self._sensors.standing
        if standing != before:
            if referee.table.turn:
                self._diary.flipped(referee.table.player, self._last_roll, before, standing)
            yield from referee.flipped(standing, now)
        if self._settings_followed != self._settings and not self.in_play and referee.ruling.may_roll:
            referee.set_table(self.snapshot().under(self._settings).table, now)
            self._settings_followed = self._settings
        yield from self._sensors.review(now)

    @property
    def _last_roll(self) -> Roll:
        turn = self.referee.table.latest_turn
        return turn.plays[-1].roll if turn and turn.plays else ()

    def _recorded(self, fact: Record) -> None:
        self._diary.recorded(fact, self._last_roll, self.referee.standing)
        if fact.kind == "refusal":
            self._sensors.refused()
