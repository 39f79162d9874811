"""Erases a person's name from every file in the records folder. Their matches stay, anonymously."""

import re
import shutil
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from msgspec import Struct

from shutbox.core.batches import Snapshot
from shutbox.core.errors import UserError
from shutbox.core.facts.common import Fact, PhoneAsked
from shutbox.core.facts.league import GAME, CupDrawn, MatchVoided, PlayerRemoved, PlayersNamed, SeasonBegun
from shutbox.core.facts.shut import Signed
from shutbox.core.files import replacing
from shutbox.core.language import _
from shutbox.core.values import replace
from shutbox.games.players import with_players
from shutbox.games.shut.snapshot import ShutSnapshot
from shutbox.league.roster import Roster
from shutbox.rules.seats import Player, PlayerId, appearance
from shutbox.settings.preferences import Preferences
from shutbox.storage import checks, derived, league, ledger, rows, schema
from shutbox.storage.folder import Folder
from shutbox.storage.repair import repair

ANONYMOUS = "Anonymous"
# The facts that hold text which someone typed, and the field that holds it.
TYPED: dict[type[Fact], str] = {
    MatchVoided: "reason",
    CupDrawn: "name",
    SeasonBegun: "name",
    PhoneAsked: "phone",
}
LEFTOVERS = ("*.part", "incoming.db*", "tables-*.cache", "*.db-journal")


def ask_to_forget(folder: Folder, name: str) -> None:
    """Leaves the name in a file for `finish_forgetting`, so that a power cut only delays the erasure."""
    if folder.to_forget.exists():
        raise UserError(_("The box is still erasing another name. Try again in a moment."))
    with replacing(folder.to_forget) as unfinished:
        unfinished.write_text(name, "utf-8")


def check_is_known(folder: Folder, name: str) -> None:
    """Raises an error unless a player or a signature has that name, in the records or in a kept copy."""
    for path in (folder.database, *_kept_copies(folder)):
        with suppress(sqlite3.Error), closing(schema.open_to_read(path)) as connection:
            known = [
                *league.names(connection).names.values(),
                *(text for _id, text in _signatures(connection)),
            ]
            if isinstance(game := rows.valid_snapshots(connection).get(ShutSnapshot.name), ShutSnapshot):
                known += [waiting for waiting, _score in game.names_waiting.values()]
            if appearance(name) in map(appearance, known):
                return
    raise UserError(_("Nobody in the records is called {name}. Check the spelling.").format(name=name[:40]))


def finish_forgetting(folder: Folder) -> None:
    """Erases the name that was asked for. The caller must have claimed the folder."""
    name = folder.to_forget.read_text("utf-8")
    with closing(schema.open_to_read(folder.database)) as connection:
        checks.check(connection)
        person = Person.called(name, league.names(connection))
    for path in _kept_copies(folder):
        _make_writable(path)
        person.erase_from(path)
    person.erase_from(folder.database)
    folder.back_up()
    for path in (path for pattern in LEFTOVERS for path in folder.directory.glob(pattern)):
        path.unlink()
    for path in folder.directory.glob("transfer-*"):
        shutil.rmtree(path)
    for path in folder.directory.glob(
        "last-good/**/*"
    ):  # the box keeps a new copy of its settings when it starts
        if path.is_file() and name.casefold() in path.read_text("utf-8", "replace").casefold():
            path.unlink()
    folder.to_forget.unlink()


class Person(Struct, frozen=True):
    """Every id and name that one person has had."""

    ids: set[PlayerId]
    names: set[str]

    @classmethod
    def called(cls, name: str, roster: Roster, ids: Iterable[PlayerId] = ()) -> "Person":
        named = {id for id, known in roster.names.items() if appearance(known) == appearance(name)}.union(ids)
        own = (named | {id for id, into in roster.merged.items() if into in named}) & roster.names.keys()
        # A former name that another player now has is theirs, and stays in any text.
        former = {
            roster.names[id]
            for id in own
            if (holder := roster.called(roster.names[id])) is None or holder.id in own
        }
        return cls(own, former | {name})

    def erase_from(self, path: Path) -> None:
        with closing(schema.open_to_write(path)) as connection:
            roster = league.read(connection).roster
            found = [Person.called(name, roster, self.ids) for name in self.names]
            ids = {id for each in found for id in each.ids}
            names = {name for each in found for name in each.names}
            _erase(connection, roster, Person(ids, names))
            connection.execute("VACUUM")  # which leaves nothing in the free space of any page
            if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise sqlite3.OperationalError("another program is reading the records")


def _erase(connection: sqlite3.Connection, roster: Roster, person: Person) -> None:
    others = {name for id, name in roster.names.items() if id not in person.ids} - person.names
    # Longer names are tried first, so that forgetting Ann leaves Ann Smith alone.
    any_name = "|".join(map(re.escape, sorted(others | person.names, key=len, reverse=True)))
    pattern, erased = (
        re.compile(rf"(?<!\w)(?:{any_name})(?!\w)", re.IGNORECASE),
        {*map(appearance, person.names)},
    )

    def without_name(text: str) -> str:
        text = ANONYMOUS if appearance(text) in erased else text
        return pattern.sub(lambda found: ANONYMOUS if appearance(found[0]) in erased else found[0], text)

    with connection:
        for id, text in _signatures(connection):
            if without_name(text) != text:
                ledger.erase_signatures(connection, "id = ?", id)
        for player in person.ids:
            ledger.erase_signatures(connection, "amends IN (SELECT id FROM turns WHERE player = ?)", player)
        for row in list(rows.fact_rows(connection, "game = 'league' OR kind = 'phone'")):
            if (fact := row.decode_if_valid()) and (field := TYPED.get(type(fact))):
                changed = replace(fact, **{field: without_name(getattr(fact, field))})
                rows.FactRow.of(row.id, row.game, changed, row.clock).write(connection)
        derived.rebuild(connection)
    anonymous = (name for number in count(1) if not roster.called(name := f"{ANONYMOUS} {number}"))
    names = {id: ANONYMOUS if id in roster.merged else next(anonymous) for id in sorted(person.ids)}
    facts = [PlayersNamed(names), *map(PlayerRemoved, person.ids & roster.member_ids)]
    snapshots = (_snapshot_without(each, without_name) for each in rows.valid_snapshots(connection).values())
    ledger.write(connection, [(GAME, fact) for fact in facts], snapshots)


def _snapshot_without(snapshot: Snapshot, without_name: Callable[[str], str]) -> Snapshot:
    """Erases the name from a snapshot's settings, its names waiting for approval, or its phones."""

    def anonymous(player: Player) -> Player:
        is_theirs = not player.is_identified and without_name(player.name) == ANONYMOUS
        return Player.named(ANONYMOUS) if is_theirs else player

    if isinstance(snapshot, Preferences):
        return replace(
            snapshot, phones=tuple(replace(each, name=without_name(each.name)) for each in snapshot.phones)
        )
    if isinstance(snapshot, ShutSnapshot):
        waiting = {
            turn: each for turn, each in snapshot.names_waiting.items() if without_name(each[0]) == each[0]
        }
        snapshot = replace(snapshot, names_waiting=waiting)
    changed: Snapshot = with_players(snapshot, anonymous)
    return changed


def _signatures(connection: sqlite3.Connection) -> list[tuple[int, str]]:
    found = rows.select(connection, "kind = ?", Signed.kind)
    return [(id, fact.initials) for id, fact in found if isinstance(fact, Signed)]


def _kept_copies(folder: Folder) -> Iterator[Path]:
    copies = sorted([*folder.directory.glob("*.db"), *folder.directory.glob("*.backup")])
    return (
        path for path in copies if path not in (folder.database, folder.backup) and path.stem != "incoming"
    )


def _make_writable(path: Path) -> None:
    """Replaces a damaged copy with what can be recovered from it, since the rest might hold the name."""
    try:
        with closing(schema.open_to_read(path)) as connection:
            checks.check(connection)
    except sqlite3.Error as error:
        if not schema.is_damage(error):
            raise
        with replacing(path) as repaired:
            repair(path, None, repaired)
            for suffix in ("-wal", "-shm"):
                Path(f"{path}{suffix}").unlink(missing_ok=True)
