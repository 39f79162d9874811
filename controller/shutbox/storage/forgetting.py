"""Erases a person's name from every file in the records folder. Their matches stay, anonymously."""

import re
import shutil
import sqlite3
import unicodedata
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
from shutbox.games.registration import GameSnapshot
from shutbox.league.roster import Roster
from shutbox.rules.seats import LOOK_ALIKES, Player, PlayerId, appearance
from shutbox.settings.preferences import Preferences
from shutbox.storage import checks, derived, history, league, ledger, rows, schema
from shutbox.storage.folder import Folder
from shutbox.storage.formats import APPLICATION_ID
from shutbox.storage.repair import repair

ANONYMOUS = "Anonymous"
# The facts that hold text which someone typed, and the field that holds it.
TYPED: dict[type[Fact], tuple[str, ...]] = {
    MatchVoided: ("reason",),
    CupDrawn: ("name",),
    SeasonBegun: ("name",),
    PhoneAsked: ("phone", "about"),
}
KEPT_COPY = re.compile(r"(damaged|replaced)-\d+\.(db|backup)|to-restore\.db")
# Unfinished files, an old cache, and logs whose database has gone. Other files may not be the box's.
LEFTOVER = re.compile(
    r"(backup\.db|to-restore(\.db)?|(damaged|replaced)-\d+\.\w+)\.part.*"
    r"|incoming\.db.*|tables-\d+\.(cache|part)"
    r"|(damaged|replaced)-\d+\.db-(wal|shm)|(transfer|stick)-\w{8}"
)


def ask_to_forget(folder: Folder, name: str) -> None:
    """Leaves the name in a file for `finish_forgetting`, so that a power cut only delays the erasure."""
    if folder.to_forget.exists():
        raise UserError(_("The box is still erasing another name. Try again in a moment."))
    with replacing(folder.to_forget) as unfinished:
        unfinished.write_text(name, "utf-8")


def check_is_known(folder: Folder, name: str) -> None:
    """Raises an error unless a player, a signature or a phone has that name, in any copy of the records."""
    for path in (folder.database, folder.backup, *_kept_copies(folder)):
        with suppress(sqlite3.Error), closing(schema.open_to_read(path)) as connection:
            known = list(league.names(connection).names.values())
            known += [text for _id, text in _signatures(connection)]
            known += [change.phone for change in history.changes_from_phones(connection, -1)]
            known += [typed for game in rows.game_snapshots(connection) for typed in game.typed_names]
            if appearance(name) in map(appearance, known):
                return
    raise UserError(_("Nobody in the records is called {name}. Check the spelling.").format(name=name[:40]))


def finish_forgetting(folder: Folder) -> None:
    """Erases the name that was asked for. The caller must have claimed the folder.

    If a kept copy cannot be changed, it erases the name from everything else, and then raises an OSError.
    """
    name, failed = folder.to_forget.read_text("utf-8"), list[str]()
    with closing(schema.open_to_read(folder.database)) as connection:
        checks.check(connection)
        person = Person.called(name, league.names(connection))
    copies = list(_kept_copies(folder))
    if not person.ids:  # A restore may have brought back a former name of theirs.
        for path in copies:
            with suppress(sqlite3.Error), closing(schema.open_to_read(path)) as connection:
                person.ids.update(Person.called(name, league.names(connection)).ids)
    for path in copies:
        try:
            _make_writable(path)
            person.erase_from(path)
        except (sqlite3.Error, OSError) as error:
            failed.append(f"{path.name} ({error})")
    person.erase_from(folder.database)
    folder.back_up()
    _delete_leftovers(folder, name)
    folder.usb_is_out_of_date.touch()
    folder.to_forget.unlink()
    if failed:
        raise NotErasedError(
            f"It is erased, except from {', '.join(failed)}. Delete that, or forget the name again."
        )


class NotErasedError(OSError):
    """A kept copy could not be changed, and may still hold the name."""


class Person(Struct, frozen=True):
    """Holds every id and name that one person has had."""

    ids: set[PlayerId]
    names: set[str]

    @classmethod
    def called(cls, name: str, roster: Roster, ids: Iterable[PlayerId] = ()) -> "Person":
        """Returns the person with this name or these ids, including any players merged into them."""
        named = {id for id, known in roster.names.items() if appearance(known) == appearance(name)}.union(ids)
        own = (named | {id for id, into in roster.merged.items() if into in named}) & roster.names.keys()
        # A former name that another player now has is theirs, and stays in any text.
        taken = {appearance(roster.names[id]) for id in roster.names.keys() - own - roster.merged.keys()}
        return cls(
            own, {roster.names[id] for id in own if appearance(roster.names[id]) not in taken} | {name}
        )

    def erase_from(self, path: Path) -> None:
        """Erases this person's names from one database, including its free space and its log."""
        with closing(schema.open_to_write(path)) as connection:
            roster = league.read(connection).roster
            found = [Person.called(name, roster, self.ids) for name in self.names]
            ids = {id for each in found for id in each.ids}
            names = {name for each in found for name in each.names}
            _erase(connection, roster, Person(ids, names))
            connection.execute("VACUUM")  # This leaves nothing in the free space of any page.
            if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise sqlite3.OperationalError("another program is reading the records")


def _pattern(name: str) -> str:
    """Returns a pattern that matches a name as a whole word, with any style of apostrophe or dash."""
    alike = {
        plain: "".join(chr(code) for code, each in LOOK_ALIKES.items() if each == plain) for plain in "'\"-"
    }
    letters = (f"[{re.escape(each + alike.get(each, ''))}]" for each in name.translate(LOOK_ALIKES))
    is_wide = unicodedata.east_asian_width(name[0]) == "W"
    if is_wide:  # Chinese and Japanese have no spaces between words.
        return "".join(letters)
    return rf"(?<!\w){''.join(letters)}(?=s?(?!\w))"


def _erase(connection: sqlite3.Connection, roster: Roster, person: Person) -> None:
    others = {name for id, name in roster.names.items() if id not in person.ids} - person.names
    # Longer names are tried first, so that forgetting Ann leaves Ann Smith alone.
    any_name = "|".join(map(_pattern, sorted(others | person.names, key=len, reverse=True)))
    pattern, erased = re.compile(any_name, re.IGNORECASE), {*map(appearance, person.names)}

    def replacement(text: str) -> str:
        return ANONYMOUS if appearance(text) in erased else text

    def without_name(text: str) -> str:
        return pattern.sub(lambda found: replacement(found[0]), replacement(text))

    with connection:
        for id, text in _signatures(connection):
            if without_name(text) != text:
                ledger.erase_signatures(connection, "id = ?", id)
        query = "SELECT id FROM turns WHERE player = ?"
        turns = {turn for player in person.ids for (turn,) in connection.execute(query, (player,))}
        for turn in turns:
            ledger.erase_signatures(connection, "amends = ?", turn)
        for row in list(rows.fact_rows(connection, "game = 'league' OR kind = 'phone'")):
            if (fact := row.decode_if_valid()) and (fields := TYPED.get(type(fact))):
                changed = replace(fact, **{field: without_name(getattr(fact, field)) for field in fields})
                rows.FactRow.of(row.id, row.game, changed, row.clock).write(connection)
        derived.rebuild(connection)
    anonymous = (name for number in count(1) if not roster.called(name := f"{ANONYMOUS} {number}"))
    names = {id: ANONYMOUS if id in roster.merged else next(anonymous) for id in sorted(person.ids)}
    facts = [PlayersNamed(names), *map(PlayerRemoved, person.ids & roster.member_ids)]
    snapshots = (
        _snapshot_without(each, without_name, turns) for each in rows.valid_snapshots(connection).values()
    )
    ledger.write(connection, [(GAME, fact) for fact in facts], snapshots)


def _snapshot_without(snapshot: Snapshot, without_name: Callable[[str], str], turns: set[int]) -> Snapshot:
    """Erases the name from a snapshot's settings, its names waiting for approval, or its phones."""

    def anonymous(player: Player) -> Player:
        is_theirs = not player.is_identified and without_name(player.name) == ANONYMOUS
        return Player.named(ANONYMOUS) if is_theirs else player

    if isinstance(snapshot, Preferences):
        return replace(
            snapshot, phones=tuple(replace(each, name=without_name(each.name)) for each in snapshot.phones)
        )
    if isinstance(snapshot, GameSnapshot):
        snapshot = snapshot.without_typed_names(
            lambda turn, name: turn in turns or without_name(name) != name
        )
    changed: Snapshot = with_players(snapshot, anonymous)
    return changed


def _signatures(connection: sqlite3.Connection) -> list[tuple[int, str]]:
    found = rows.select(connection, "kind = ?", Signed.kind)
    return [(id, fact.initials) for id, fact in found if isinstance(fact, Signed)]


def _kept_copies(folder: Folder) -> Iterator[Path]:
    """Yields the copies that the box has set aside, and any backup that was saved here under another name."""
    for path in sorted(folder.directory.iterdir()):
        if KEPT_COPY.fullmatch(path.name):
            yield path
        elif path.is_file() and path not in (folder.database, folder.backup) and not _is_in_use(path):
            with path.open("rb") as file:
                application_id = file.read(72)[68:]
            if application_id == APPLICATION_ID.to_bytes(4):
                yield path


def _is_in_use(path: Path) -> bool:
    """Returns whether SQLite may have a file open. Opening and closing it would release SQLite's locks."""
    return (
        path.name == "box.lock" or path.name.endswith(("-wal", "-shm")) or bool(LEFTOVER.fullmatch(path.name))
    )


def _delete_leftovers(folder: Folder, name: str) -> None:
    for path in folder.directory.iterdir():
        has_a_database = path.with_suffix(".db").exists() and path.name.startswith(("damaged", "replaced"))
        is_needed_log = has_a_database and path.suffix in (".db-wal", ".db-shm")
        if is_needed_log or not LEFTOVER.fullmatch(path.name):
            continue
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
    for path in folder.directory.glob("last-good/**/*"):  # the box copies its settings again when it starts
        if path.is_file() and name.casefold() in path.read_text("utf-8", "replace").casefold():
            path.unlink()


def _make_writable(path: Path) -> None:
    """Replaces a damaged copy with what can be recovered from it, since the rest might hold the name."""
    try:
        with closing(schema.open_to_read(path)) as connection:
            checks.check(connection)
    except sqlite3.Error as error:
        if not (schema.is_damage(error) and KEPT_COPY.fullmatch(path.name)):
            raise
        with replacing(path) as repaired:
            repair(path, None, repaired)
            for suffix in ("-wal", "-shm"):
                Path(f"{path}{suffix}").unlink(missing_ok=True)
