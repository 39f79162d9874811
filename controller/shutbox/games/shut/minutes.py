"""The facts that the referee records. docs/records.md lists them."""

from collections.abc import Iterator
from dataclasses import asdict

from shutbox.facts import Record
from shutbox.games.shut.table import Ending, Table
from shutbox.rules.house import Roll


def note(table: Table, kind: str, decisive: bool = False, **details: object) -> Record:
    return Record(kind, {"player": table.player, **details}, decisive)


def beginning(table: Table) -> Iterator[Record]:
    if not table.in_play:
        terms = asdict(table.terms)
        yield Record("match", {"players": list(terms.pop("players")), "rules": asdict(table.rules) | terms})


def turn(table: Table, ending: Ending) -> Record:
    left = table.current_turn.committed
    plays = [{"dice": list(play.roll), "shut": sorted(play.shut)} for play in table.current_turn.plays]
    details = {"score": table.rules.score(left), "ending": ending, "standing": sorted(left), "plays": plays}
    return Record("turn", {"player": table.player, **details}, decisive=True, board=table.board)


def correction(table: Table, was: Roll, roll: Roll | None, reopens_turn: bool) -> Record:
    details = {
        "player": table.player,
        "was": list(was),
        "dice": roll and list(roll),
        "reopens_turn": reopens_turn,
    }
    return Record("correction", details, decisive=True, amends="turn" if reopens_turn else None)


def result(table: Table) -> Iterator[Record]:
    if table.match and table.match.over:
        yield Record("result", {"winners": list(table.match.winners), "chips": dict(table.chips.chips)})
