from shutbox.system.requests import ListBackups


def test_backups_are_listed_with_the_newest_first_wherever_they_came_from(system):
    newest_first = [
        "shutbox-ab12_0042_undated.db",
        "shutbox-ab12_0041_2026-12-29.db",
        "shutbox-zz99_0500_2026-06-01.db",
        "shutbox-2026-01-05-backup.db",
        "copy.DB",
    ]
    (folder := system.computer.plug_in_a_stick() / "shutbox").mkdir()
    for name in (*newest_first, "._copy.db", "notes.txt"):
        (folder / name).touch()
    assert system.helper.call(ListBackups()).splitlines() == newest_first
