"""A simulated box with records, and the things that a paired phone can ask of it."""

from contextlib import closing, contextmanager

from shutbox.core.errors import UserError
from shutbox.core.events import Requested
from shutbox.games.shut.play.commands import SeatPlayers
from shutbox.league import commands
from shutbox.sim.scenario_runner import ScenarioRunner
from shutbox.storage import disputes, history, schema
from shutbox.storage.tables import Tables
from tests.support.boxes import settings

# By score: each roll, and the tiles that are shut for it.
TURNS = {
    43: [((1, 1), [2]), ((1, 1), [])],
    42: [((2, 1), [2, 1]), ((1, 1), [])],
    34: [((6, 3), [9]), ((1, 1), [2]), ((1, 1), [])],
    1: [((6, 6), [9, 3]), ((6, 6), [8, 4]), ((6, 6), [7, 5]), ((6, 2), [6, 2]), ((1, 1), [])],
    0: [((6, 6), [9, 3]), ((6, 6), [8, 4]), ((6, 6), [7, 5]), ((6, 3), [6, 2, 1])],
}


class Night(ScenarioRunner):
    @property
    def league(self):
        return self.simulator.machine.league

    @property
    def seated(self):
        return [seat["player"] for seat in self.state["seats"]]

    def ask(self, command):
        answers = []
        self.simulator.machine.inbox.append(Requested(command, answers.append))
        self.wait(0)
        (answer,) = answers
        if answer.refusal:
            raise UserError(answer.refusal)
        return answer

    def stand_the_tiles_up(self):
        self.lift_all()
        self.wait(2600)

    def turn(self, score):
        self.stand_the_tiles_up()
        for roll, tiles in TURNS[score]:
            self.roll(roll)
            self.flip(tiles, True)
        self.wait(600)

    def match(self, **scores):
        """Returns its id."""
        self.ask(SeatPlayers(tuple(scores)))
        for score in scores.values():
            self.turn(score)
            if self.state["over"]:
                break
        return self.matches()[-1].id

    @contextmanager
    def reading(self):
        with closing(schema.open_to_read(self.simulator.machine.store.folder.database)) as connection:
            yield connection

    def matches(self):
        with self.reading() as connection:
            return list(history.matches(connection))

    def void(self, id, reason="A dispute"):
        with self.reading() as connection:
            match = history.match_at(connection, id)
            decided = (match.begun.cup, match.begun.tie) if match.begun.cup and match.winners else None
            self.ask(commands.VoidMatch(disputes.void_of(connection, match, reason), decided))

    def tables(self):
        """From the cache that the last call left."""
        tables = Tables(self.simulator.machine.store.folder.directory)
        with self.reading() as connection:
            while not tables.step(connection):
                pass
        tables.save()
        return tables


@contextmanager
def night(folder, *names, **sections):
    with Night(settings(records={"directory": str(folder)}, **sections)) as box:
        box.ask(commands.AddPlayers(list(names)))
        yield box
