"""The coach on the panel."""

from dataclasses import replace

from shutbox.console.menu import Line
from shutbox.games.shut.coach import Advice, Choice, Coach, Slip
from shutbox.games.shut.referee import Referee
from shutbox.games.shut.screens import TurnScreen
from shutbox.games.shut.verdict import Verdict


def hinted(screen: TurnScreen, referee: Referee, coach: Coach) -> TurnScreen:
    """The turn's screen with the coach's word on it, and arrows on the flips that would follow it."""
    turn, screen = referee.table.current_turn, replace(screen, note="Coach")
    if referee.ruling.verdict == Verdict.FOUL or not referee.standing or screen.tiles is None:
        return screen
    if not coach.ready:
        return replace(screen, hint="Thinking")
    if turn.roll and not (referee.ruling.may_roll and len(referee.dice_allowed) > 1):
        advice = coach.best_move(turn.committed, turn.roll)
    else:
        advice = coach.best_dice(referee.standing)
    screen = replace(screen, headline=f"Best: {_named(advice.choice)}", hint=_prospect(advice))
    if isinstance(advice.choice, int) or screen.tiles is None:
        return screen
    return replace(
        screen, tiles=replace(screen.tiles, marked=(turn.committed - advice.choice) ^ referee.standing)
    )


def verdict_on(slip: Slip | None) -> str:
    return f"Coach: {_named(slip.best)}, not {_named(slip.chosen)}" if slip else "Coach: no slips"


def review(slip: Slip | None) -> list[Line]:
    if slip is None:
        return [Line("Coach", "No slips")]
    cost = _points(slip.cost, "+") + " score" if slip.aim.kind == "score" else f"{percent(slip.cost)} chance"
    when = "+".join(map(str, slip.roll))
    return [
        Line("Costliest roll", when),
        Line("Played", _named(slip.chosen)),
        Line("Best", _named(slip.best)),
        Line("Cost", cost),
    ]


def percent(chance: float) -> str:
    if 0 < chance < 0.0005:
        return "<0.1%"
    return f"{chance:.0%}" if chance in (0, 1) else f"{min(chance, 0.999):.1%}"


def _named(choice: Choice) -> str:
    if isinstance(choice, int):
        return "1 die" if choice == 1 else "2 dice"
    return "+".join(map(str, sorted(choice, reverse=True)))


def _points(score: float, sign: str = "") -> str:
    return f"{score:{sign}.{2 if score < 1 else 1 if score < 1000 else 0}f}"


def _prospect(advice: Advice) -> str:
    if advice.aim.kind == "score":
        return f"Average{' score' * (advice.value < 10**6)} {_points(advice.value)}"
    goal = {"shut": "shut the box", "lead": "take the lead", "stay in": "stay in"}[advice.aim.kind]
    return f"{percent(advice.value)} to {goal}"
