"""Made these samples of format 3. It runs only in a checkout of commit 2cbcd1f, as `python make.py FOLDER`.

Each .json file is what that release showed of the records beside it.
"""

import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from shutbox.console.commands import Pair, SetCode, SwitchGame
from shutbox.console.preferences import Phone
from shutbox.games.liars.play import commands as liars
from shutbox.games.shut.play.commands import Abandon, SetOpponent, SetTerm, SignScore
from shutbox.league import commands as league
from shutbox.messages.events import Button
from shutbox.records.league import Amendments
from tests.support.league import night


def renames(box):
    """Tom becomes Thomas, and the name Tom passes first to a newcomer and then to Ann."""
    box.match(Tom=42, Ann=43)
    box.ask(SignScore("TOM", next(iter(box.matches()[0].turns))))
    box.ask(league.RenamePlayer("Tom", "Thomas"))
    box.ask(league.AddPlayers(["Tom"]))
    box.match(Tom=34, Thomas=43)
    box.ask(league.RenamePlayer("Tom", "Tommy"))
    box.ask(league.RenamePlayer("Ann", "Tom"))
    box.match(Tom=0, Bob=43)
    box.match(Guest=42, bob=43)
    box.ask(league.AddPlayers(["Guest", "O'Neil", "O\u2019Neil"]))


def merges_and_voids(box):
    first = box.match(Ann=43, Bob=42)
    box.match(Cy=34, Tom=43)
    box.match(Jo=1, Bob=43)
    box.ask(league.MergePlayers("Cy", "Jo"))
    box.void(first)
    box.match(Jo=43, Di=42)
    box.ask(league.RemovePlayer("Di"))
    box.turn(43)
    box.ask(Abandon())


def opponents_merged(box):
    box.match(Ann=43, Bob=42)
    box.ask(league.MergePlayers("Ann", "Bob"))


def cup_half_played(box):
    box.ask(league.DrawCup("The Cup", ["Ann", "Bob", "Cy", "Di", "Jo", "Tom"]))
    for score in (43, 42):
        box.turn(score)
    tie = box.league.cup.ready[0]
    box.ask(league.GiveWalkover(1, tie.number, tie.players[1]))
    box.ask(league.RenamePlayer(box.league.cup.ready[0].players[0], "Zoë"))
    box.turn(34)
    box.stand_the_tiles_up()
    box.roll((6, 3))


def removed_player_called_back(box):
    box.ask(league.DrawCup("The Cup", ["Ann", "Bob", "Cy", "Di"]))
    box.ask(league.GiveWalkover(1, 0, "Ann"))
    box.ask(league.RemovePlayer("Bob"))
    box.ask(league.UndoWalkover(1, 0))


def liars_renamed_in_play(box):
    box.ask(SwitchGame("liars"))
    box.ask(liars.SeatPlayers(("Ann", "Bob")))
    for step in range(7):
        box.press(Button.ROLL)
        if step == 2:
            box.ask(league.RenamePlayer("Ann", "Anna"))


def against_the_box(box):
    box.ask(SetOpponent("fair"))
    box.match(Ann=43)
    box.stand_the_tiles_up()
    while not box.state["roll"] and not box.state["over"]:
        box.wait(100)


def finalists_merged(box):
    """It leaves Jo playing Jo, in a state that the release could not load again."""
    box.ask(league.DrawCup("The Cup", ["Jo", "Tom"]))
    for score in (43, 42):
        box.turn(score)
    box.stand_the_tiles_up()
    box.wait(60_000)
    box.ask(league.MergePlayers("Tom", "Jo"))
    box.void(box.matches()[-1].id)
    box.turn(43)


def finalists_merged_and_restarted(box):
    finalists_merged(box)


def seen(box):
    with box.reading() as connection:
        now = Amendments(connection).name_now
    return {
        "roster": box.league.roster.names,
        "figures": [box.tables().of_player(name).as_row() for name in box.league.roster.names],
        "season": [line.as_row() for line in box.tables().of_season(1)],
        "ties": [[*tie.players, tie.winner] for tie in box.league.cup.ties] if box.league.cup else [],
        "matches": [
            [
                [now(name, match.id) for name in names]
                for names in (match.begun.players, match.as_json()["winners"])
            ]
            for match in box.matches()
        ],
        "state": {
            key: box.state.get(key)
            for key in ("chips", "pool", "turns", "roll", "player", "best_of_the_rest", "cups", "bid")
        },
    }


for play in (
    *(renames, merges_and_voids, opponents_merged, cup_half_played, removed_player_called_back),
    *(liars_renamed_in_play, against_the_box, finalists_merged, finalists_merged_and_restarted),
):
    target = Path(sys.argv[1], play.__name__.replace("_", "-"))
    with TemporaryDirectory() as name:
        with night(name, "Ann", "Bob", "Cy", "Di", "Jo", "Tom") as box:
            for command in (league.BeginSeason("Winter"), SetTerm("ante", 2), SetCode((Button.NEXT,) * 6)):
                box.ask(command)
            shell = box.simulator.machine.box.shell
            list(shell._obey(Pair("", Phone("Landlord", "digest")), 0))
            play(box)
            target.with_suffix(".json").write_text(json.dumps(seen(box), ensure_ascii=False) + "\n")
            for _ in range(2 * (play is finalists_merged_and_restarted)):
                box.restart()
        shutil.copy(Path(name, "records.db"), target.with_suffix(".db"))
