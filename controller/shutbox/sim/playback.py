"""Plays a scenario through a simulated box."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from shutbox.errors import UserError
from shutbox.screen.canvas import Frame
from shutbox.sim.header import Header
from shutbox.sim.player import Player
from shutbox.sim.scenario import Scenario, Step

RUN_ON_MS = 100


class ExpectationError(Exception):
    """An `expect` line did not hold."""


@dataclass(frozen=True)
class Moment:
    """The box just after a step."""

    step: Step
    state: dict[str, Any]
    frame: Frame


def play(scenario: Scenario, header: Header | None = None) -> Iterator[Moment]:
    with Player(scenario.settings, header) as player:
        state: dict[str, Any] = player.state | {"sounds": []}
        for step in scenario.steps:
            if step.action:
                step.action(player)
                player.wait(RUN_ON_MS)
                state = player.state | {"sounds": player.heard()}
                yield Moment(step, state, player.simulator.glass.frame())
            _check(f"{scenario.name}, line {step.line}", step, state)


def _check(place: str, step: Step, state: dict[str, Any]) -> None:
    try:
        failures = [failure for expected in step.expectations if (failure := expected.failure(state))]
    except UserError as error:
        raise UserError(f"{place}: {error}") from None
    if failures:
        raise ExpectationError(f"{place}: {'; '.join(failures)}")
