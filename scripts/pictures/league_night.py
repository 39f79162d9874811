"""Plays half of a league night into a records directory, for the docs' pictures and as a sample.

python -m scripts.pictures.league_night DIRECTORY
"""

import random
import sys
from datetime import datetime

from shutbox.core.commands import Command
from shutbox.core.events import Requested
from shutbox.games.shut.play.commands import SeatPlayers
from shutbox.league import commands
from shutbox.rules import Rules, Solver
from shutbox.settings.commands import SetDate
from shutbox.settings.model import RecordsSettings, Settings
from shutbox.sim.scenario_runner import ScenarioRunner

NAMES = [
    "Maya",
    "Sam",
    "Jo",
    "Zoë",
    "Al",
    "Priya",
    "Tom",
    "Wilhelmina Warmwater",
    "Kofi",
    "Ines",
    "Bea",
    "Dev",
    "Lou",
]


def play(directory: str) -> None:
    chance, solver = random.Random(4), Solver.for_score(Rules())
    with ScenarioRunner(Settings(records=RecordsSettings(directory))) as box:

        def ask(command: Command) -> None:
            box.simulator.assembly.inbox.append(
                Requested(command, lambda answer: answer.refusal and sys.exit(answer.refusal))
            )
            box.wait(0)

        def match() -> None:
            while not box.state["over"]:
                if box.state["verdict"] == "reset":
                    box.lift_all()
                elif box.state["verdict"] == "waiting":
                    box.flip(next(iter(solver.moves(box.state["open"], box.state["roll"]))), True)
                else:
                    box.roll((chance.randint(1, 6), chance.randint(1, 6)))
                box.wait(2100)
            box.lift_all()
            box.wait(2100)

        ask(commands.AddPlayers(NAMES))
        ask(commands.BeginSeason("Winter league"))
        for number in range(30):
            if number == 20:
                ask(SetDate(datetime.fromisoformat("2026-11-19T20:05+00:00")))
            ask(SeatPlayers(tuple(chance.sample(NAMES, 2))))
            match()
        members = {player.name: player for player in box.simulator.assembly.status.league.roster.members}
        ask(
            commands.DrawCup("The November Cup", [members[name] for name in chance.sample(NAMES, len(NAMES))])
        )
        for _ in range(6):
            match()


if __name__ == "__main__":
    play(sys.argv[1])
