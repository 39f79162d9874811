import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock, patch

import pytest

from scripts.soaks import bit_flips, kills
from shutbox.core.errors import UserError
from shutbox.core.events import NEVER
from shutbox.sim.scenario_runner import ScenarioRunner
from shutbox.storage import history, schema
from tests.support.boxes import final, first_is_quick, moments, settings, shutbox

A_TURN = "roll 1 1; shut 2; roll 1 1; lift all; wait 2000"
TURN = [{"player": "Player 1", "score": 43}]


@pytest.fixture
def kept(tmp_path):
    return {"records": {"directory": str(tmp_path)}}


def kinds(folder):
    with closing(schema.open_to_read(folder / "records.db")) as connection:
        return [fact["kind"] for fact in history.listed(connection)]


def test_commits_are_synced(kept):
    with ScenarioRunner(settings(**kept)) as runner:
        pragma = runner.simulator.assembly.store.connection.execute
        assert (pragma("PRAGMA journal_mode").fetchone(), pragma("PRAGMA synchronous").fetchone()) == (
            ("wal",),
            (2,),
        )


@pytest.mark.parametrize("count", first_is_quick([2, 8]))
def test_a_short_run_of_kills_loses_nothing(count):
    rolls_shown, _ = kills.main(count)
    assert rolls_shown > 0 or count < 8  # two kills can both come before the first roll


def test_every_roll_move_and_foul_is_kept(kept, tmp_path):
    moments("roll 1 1; shut 9; wait 500; roll 5 4; lift 9; shut 2; roll 1 1", **kept)
    assert kinds(tmp_path) == ["match", "roll", "foul", "refusal", "move", "roll", "turn", "result"]


def test_a_roll_and_a_finished_turn_wait_for_a_stalled_store_and_a_flip_does_not(kept):
    with ScenarioRunner(settings(**kept)) as runner:
        assembly, panel = runner.simulator.assembly, runner.simulator.oled.frame

        def stalled(action, *arguments):
            before = panel()
            with patch.object(assembly.store, "step", return_value=NEVER):
                action(*arguments)
                runner.wait(200)
            return panel() != before

        assert not stalled(runner.roll, (1, 1))
        assert (runner.state["roll"], runner.heard()) == (None, [])
        runner.wait(400)  # for the dice to stop tumbling
        assert (runner.state["roll"], runner.heard()) == ([1, 1], ["tumble", "roll"])
        assert stalled(runner.flip, [2], True)
        assert runner.state["verdict"] == "legal"
        assert not stalled(runner.roll, (1, 1))
        assert stalled(runner.flip, [2], False)
        assert (runner.state["turns"], 2 in runner.state["open"]) == ([], True)
        runner.wait(0)
        assert runner.state["turns"] == TURN


def test_a_store_that_never_answers_is_named_and_play_goes_on(kept):
    with ScenarioRunner(settings(**kept)) as runner:
        with patch.object(runner.simulator.assembly.store, "step", return_value=NEVER):
            runner.roll((6, 3))
            runner.wait(1000)
        assert (runner.state["roll"], runner.state["faults"]) == ([6, 3], ["disk"])
        runner.wait(0)
        assert runner.state["faults"] == []


@pytest.mark.parametrize("pragma", ["max_page_count = 1", "query_only = ON"], ids=["full", "read-only"])
def test_a_disk_that_takes_no_writes_warns_and_later_catches_up(pragma, kept, tmp_path):
    with ScenarioRunner(settings(**kept)) as runner:
        runner.roll((6, 6))
        runner.simulator.assembly.store.connection.execute(f"PRAGMA {pragma}")
        presses = 0
        while not runner.state["faults"] and presses < 190:
            runner.roll((1, 1))
            presses += 1
        assert "Records are not saving" in runner.state["screen"]
        runner.flip([9, 3], True)
        runner.roll((4, 4))
        assert runner.state["roll"] == [4, 4]
        runner.wait(4000)
        assert runner.state["faults"] == []
        assert (kinds(tmp_path).count("refusal"), kinds(tmp_path).count("roll")) == (presses, 2)


def test_a_directory_that_cannot_be_made_does_not_stop_play(tmp_path):
    (tmp_path / "file").touch()
    state = final("roll 6 3", records={"directory": str(tmp_path / "file/records")})
    assert (state["roll"], state["faults"]) == ([6, 3], ["records"])


DAMAGE = {
    "header": lambda data: b"not a database" * 9 + data[126:],
    "middle": lambda data: data[:4096] + b"\xff" * 4096 + data[8192:],
    "cut short": lambda data: data[:6000],
    "empty": lambda data: b"",
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_set_aside_and_the_backup_used(damage, kept, tmp_path):
    moments(A_TURN, **kept)
    damaged = DAMAGE[damage]((tmp_path / "records.db").read_bytes())
    (tmp_path / "records.db").write_bytes(damaged)
    soon, later = (moment.state for moment in moments("wait 0; wait 31000", **kept))
    may_have_lost_play = damage in ("cut short", "empty")  # and then the warning stays for an hour
    assert (soon["turns"], soon["faults"], bool(later["faults"])) == (TURN, ["records"], may_have_lost_play)
    assert (tmp_path / "damaged-1.db").read_bytes() == damaged


def test_with_the_backup_damaged_too_the_box_starts_afresh_and_keeps_both(kept, tmp_path):
    for name in ("records.db", "backup.db"):
        (tmp_path / name).write_bytes(b"?" * 5000)
    assert final(A_TURN, **kept)["turns"] == TURN
    assert {"damaged-1.db", "damaged-1.backup"} <= {path.name for path in tmp_path.iterdir()}


def test_damage_in_a_large_file_is_found_by_its_first_backup(kept, tmp_path, monkeypatch):
    moments(A_TURN, **kept)
    monkeypatch.setattr("shutbox.storage.store.SMALL_BYTES", 0)
    with (tmp_path / "records.db").open("r+b") as database:
        database.seek(3 * 4096)  # the index of amendments, which a roll does not touch
        database.write(b"\xff" * 4096)
    with ScenarioRunner(settings(**kept, rules={"moves": "thai"})) as runner:
        runner.roll((6, 3))
        runner.wait(11_000)
        runner.restart()
        assert runner.state["roll"] == [6, 3]
    assert (tmp_path / "damaged-1.db").exists()


def test_a_later_releases_file_is_left_alone(kept, tmp_path):
    moments(A_TURN, **kept)
    with closing(sqlite3.connect(tmp_path / "records.db")) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = (tmp_path / "records.db").read_bytes()
    assert "Records are too new" in final("roll 6 3", **kept)["screen"]
    assert (tmp_path / "records.db").read_bytes() == before


def test_a_second_box_on_the_directory_is_refused(kept):
    with ScenarioRunner(settings(**kept)), pytest.raises(UserError, match="Another box is using"):
        ScenarioRunner(settings(**kept))


def test_a_choice_on_the_box_outranks_the_file_until_that_key_is_edited_and_a_match_is_finished_first(kept):
    moments("hold back; choose Preset; choose Kids", **kept)
    assert final("roll 6 3; shut 6", **kept)["verdict"] == "legal"
    edited = kept | {"match": {"players": ["Jo"]}}
    assert final("shut 6", **edited)["verdict"] == "legal"
    state = final("hold back; choose New match; choose Yes; roll 6 3; shut 6", **edited)
    assert (state["player"], state["verdict"]) == ("Jo", "legal")
    edited |= {"rules": {"moves": "strict"}}
    assert (
        final("hold back; choose new-match; choose yes; roll 6 3; shut 6", **edited)["verdict"] == "partial"
    )


def on_a_full_disk(folder, code):
    """In a process that cannot make any file grow."""
    full = "signal.signal(signal.SIGXFSZ, signal.SIG_IGN); resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))"
    start = f"import resource, signal; from tests.support.boxes import *; kept = {{'directory': '{folder}'}}"
    # The simulator's cable needs a temporary folder, which Python finds by writing a file.
    script = f"{start}; import tempfile; tempfile.gettempdir(); {full}; {code}"
    return subprocess.check_output(
        [sys.executable, "-c", script], cwd=Path(__file__).parents[2], text=True
    ).strip()


def test_a_power_cut_and_then_a_full_disk_still_resume_the_roll(kept, tmp_path):
    with ScenarioRunner(settings(**kept)) as runner:
        runner.roll((6, 3))
        shutil.copytree(
            tmp_path,
            cut := tmp_path.with_name(f"{tmp_path.name}-cut"),
            ignore=shutil.ignore_patterns("*-shm"),
        )
    assert on_a_full_disk(cut, "print(final('shut 9', records=kept)['verdict'])") == "legal"
    assert final("wait 0", records={"directory": str(cut)})["roll"] == [6, 3]


def test_a_full_disk_does_not_condemn_a_sound_backup(kept, tmp_path):
    moments(A_TURN, **kept)
    (tmp_path / "records.db").write_bytes(b"?" * 5000)
    assert on_a_full_disk(tmp_path, "print(final('wait 0', records=kept)['faults'])") == "['records']"
    assert final("wait 0", **kept)["turns"] == TURN


def test_a_passing_failure_to_read_wipes_nothing(kept, monkeypatch):
    moments("roll 6 3", **kept)
    with monkeypatch.context() as patch:
        patch.setattr(
            "shutbox.storage.checks.snapshots", Mock(side_effect=sqlite3.OperationalError("disk I/O error"))
        )
        assert final("wait 0", **kept)["roll"] is None
    assert final("wait 0", **kept)["roll"] == [6, 3]


def altered(folder, statement):
    with closing(sqlite3.connect(folder / "records.db")) as connection, connection:
        assert connection.execute(statement).rowcount


def test_one_garbled_snapshot_spares_the_others(kept, tmp_path):
    moments("roll 6 3", **kept)
    altered(tmp_path, "UPDATE snapshots SET value = CAST(x'7b22ff' AS TEXT) WHERE name = 'liars'")
    assert final("wait 0", **kept)["roll"] == [6, 3]


def test_a_changed_score_never_reaches_the_backup_and_is_mended_from_it(kept, tmp_path, monkeypatch):
    moments(A_TURN, **kept)
    altered(
        tmp_path, "UPDATE facts SET details = replace(details, '43', '13'), score = 13 WHERE kind = 'turn'"
    )
    assert "Damaged facts left out: 1" in shutbox("history", "--records", tmp_path).stdout
    assert '"damaged_facts": 1' in shutbox("stats", "--records", tmp_path, "--json").stdout
    monkeypatch.setattr(
        "shutbox.storage.store.SMALL_BYTES", 0
    )  # as for a large file, which is not read at once
    state = final("roll 6 3; wait 11000; restart", **kept)
    assert (state["roll"], state["best_of_the_rest"]) == ([6, 3], [{"name": "Player 1", "score": 43}])


def test_a_change_that_still_makes_sense_is_found_by_its_checksum(kept, tmp_path):
    moments(A_TURN, **kept)
    altered(tmp_path, "UPDATE facts SET details = replace(details, '[1, 1]', '[1, 2]') WHERE kind = 'roll'")
    assert '"damaged_facts": 2' in shutbox("stats", "--records", tmp_path, "--json").stdout


def test_in_a_file_with_no_checksums_a_score_must_fit_its_tiles(tmp_path):
    shutil.copy(Path(__file__).with_name("samples") / "1/race.db", tmp_path / "records.db")
    altered(tmp_path, "UPDATE facts SET details = replace(details, '43', '13'), score = 13 WHERE score = 43")
    with ScenarioRunner(settings(records={"directory": str(tmp_path)})) as runner:
        assert [score["score"] for score in runner.state["best_of_the_rest"]] == [22, 34]
        assert "Lost from the history: fact 5." in runner.simulator.assembly.store.advice


def test_records_that_have_fallen_behind_their_backup_do_not_replace_it(kept, tmp_path):
    moments("roll 6 3", **kept)
    stale = (tmp_path / "records.db").read_bytes()
    moments("shut 9; roll 4 4", **kept)
    (tmp_path / "records.db").write_bytes(stale)
    assert final("wait 0", **kept)["roll"] == [4, 4]


@pytest.mark.parametrize("names", ["records.db", "records.db-wal", "*", "."])
def test_records_that_are_deleted_in_play_are_noticed_and_written_again(names, tmp_path):
    folder = tmp_path / "records"
    with ScenarioRunner(settings(records={"directory": str(folder)})) as runner:
        runner.roll((6, 3))
        if names == ".":
            shutil.rmtree(folder)
        else:
            for path in folder.glob(names):
                path.unlink()
        runner.flip([9], True)
        runner.roll((4, 4))
        assert "Records were deleted" in runner.state["screen"]
        assert kinds(folder) == ["match", "roll", "move", "roll", "fault"]
        runner.restart()
        assert (runner.state["roll"], runner.state["faults"]) == ([4, 4], [])


@pytest.mark.parametrize("count", first_is_quick([10, 100]))
def test_a_short_run_of_flipped_bits_changes_nothing_unnoticed(count):
    outcomes = bit_flips.main(count)
    assert outcomes["repaired whole"] > 0 < outcomes["repaired, with the loss named"]


@pytest.mark.parametrize(
    ("damage", "sample"), [("header", None), ("middle", None), ("header", "1/canoga.db")]
)
def test_with_no_backup_every_page_that_is_sound_is_still_read(damage, sample, tmp_path):
    if sample:
        shutil.copy(Path(__file__).with_name("samples") / sample, tmp_path / "records.db")
    else:
        bit_flips.use(tmp_path)
        (tmp_path / "backup.db").unlink()
    data, facts = (tmp_path / "records.db").read_bytes(), kinds(tmp_path)
    (tmp_path / "records.db").write_bytes(DAMAGE[damage](data))
    state = final("wait 0", records={"directory": str(tmp_path)})
    assert (state["roll"], state["pool"] > 0, state["faults"]) == ([6, 3], True, ["records"])
    assert kinds(tmp_path)[: len(facts)] == facts


def test_a_damaged_backup_is_named_and_replaced(kept, tmp_path):
    moments(A_TURN, **kept)
    (tmp_path / "backup.db").write_bytes(b"?" * 5000)
    assert [final("wait 0", **kept)["faults"] for _ in range(2)] == [["records"], []]
