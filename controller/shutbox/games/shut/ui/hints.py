"""The coach on the panel."""

from shutbox.core.language import _, decimal
from shutbox.core.values import replace
from shutbox.display.menu import Line
from shutbox.games.shut.coach import Advice, Choice, Coach, Slip
from shutbox.games.shut.play.state import State
from shutbox.games.shut.ui import words
from shutbox.games.shut.ui.screens import TurnScreen
from shutbox.rules.house import Tiles
from shutbox.rules.verdict import Verdict


def hinted(screen: TurnScreen, state: State, coach: Coach) -> TurnScreen:
    """Returns the turn's screen with the coach's hint, and arrows on the flips that it suggests."""
    turn, tiles, screen = state.table.current_turn, screen.tiles, replace(screen, note=_("Coach"))
    if state.ruling.verdict == Verdict.FOUL or not state.standing or tiles is None:
        return screen
    if not coach.ready:
        return replace(screen, hint=_("Thinking"))
    gentle = state.table.setup.preset.gentle
    if turn.roll is None or state.may_choose_dice:
        return _advising(screen, coach.best_dice(state.rolling_from(state.standing)), gentle)
    advice = coach.best_move(turn.committed, turn.roll)
    marked = (turn.committed - advice.choice) ^ state.standing
    return _advising(replace(screen, tiles=replace(tiles, marked=marked)), advice, gentle)


def _advising(screen: TurnScreen, advice: Advice[int] | Advice[Tiles], gentle: bool) -> TurnScreen:
    hint = _("Try this") if gentle else _prospect(advice)
    return replace(screen, headline=_("Best: {choice}").format(choice=_named(advice.choice)), hint=hint)


def verdict_on(slip: Slip | None) -> str:
    if slip is None:
        return _("Coach: no slips")
    # Beside the last roll's dice, advice on their number would be taken to be about them.
    misleads = isinstance(slip.best, int) and not slip.was_last
    verdict = _("Earlier, best was {best}") if misleads else _("Coach: {best}, not {chosen}")
    return verdict.format(best=_named(slip.best), chosen=_named(slip.chosen))


def review(slip: Slip | None, gentle: bool) -> list[Line]:
    if slip is None:
        return [Line(_("Coach"), _("No slips"))]
    cost = (
        _("{points} score").format(points=_points(slip.cost, "+"))
        if slip.aim.kind == "score"
        else _("{chance} chance").format(chance=percent(slip.cost))
    )
    when = "+".join(map(str, slip.roll))
    return [
        Line(_("Costliest roll"), when),
        Line(_("Played"), _named(slip.chosen)),
        Line(_("Best"), _named(slip.best)),
        *([] if gentle else [Line(_("Cost"), cost)]),
    ]


def percent(chance: float) -> str:
    if 0 < chance < 0.0005:
        return decimal("<0.1%")
    return f"{chance:.0%}" if chance in (0, 1) else decimal(f"{min(chance, 0.999):.1%}")


def _named(choice: Choice) -> str:
    if isinstance(choice, int):
        return _("1 die") if choice == 1 else _("2 dice")
    return words.move(choice)


def _points(score: float, sign: str = "") -> str:
    return decimal(f"{score:{sign}.{2 if score < 1 else 1 if score < 1000 else 0}f}")


def _prospect(advice: Advice[int] | Advice[Tiles]) -> str:
    if advice.aim.kind == "score":
        said = _("Average score {score}") if advice.value < 10**6 else _("Average {score}")
        return said.format(score=_points(advice.value))
    if advice.aim.kind == "race":
        return _("Quickest to shut the row")
    goals = {
        "shut": _("{chance} to shut the box"),
        "lead": _("{chance} to take the lead"),
        "stay in": _("{chance} to stay in"),
    }
    return goals[advice.aim.kind].format(chance=percent(advice.value))
