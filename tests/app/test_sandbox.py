import os
import pwd
from pathlib import Path

import pytest

from shutbox.app import sandbox
from shutbox.core.errors import UserError
from shutbox.core.folders import cure_for_writing
from tests.support.boxes import settings


@pytest.mark.parametrize(
    ("named", "outside"),
    [("/media/stick/box", "/media/stick/box"), ("~/box", None), ("box", None), ("../box", "/var/lib/box")],
)
def test_only_folders_outside_the_services_own_need_allowing(named, outside):
    for section in ({"records": {"directory": named}}, {"camera": {"keep_unsure": named}}):
        assert sandbox.folders_named(settings(**section)) == ([Path(outside)] if outside else [])


def test_a_folders_name_stays_a_name_in_the_unit():
    assert sandbox.drop_in([Path('/srv/100% "ours"')]).endswith('BindPaths="-/srv/100%% \\"ours\\""\n')
    with pytest.raises(UserError, match="control character"):
        sandbox.drop_in([Path("/srv/x\nUser=root")])


def test_a_folder_with_somebody_elses_files_is_not_taken(tmp_path, monkeypatch):
    given = []
    monkeypatch.setattr(pwd, "getpwnam", lambda name: pwd.struct_passwd([name, "", 4321, 4321, "", "", ""]))
    monkeypatch.setattr(os, "lchown", lambda path, user, group: given.append(path.name))
    (tmp_path / "records.db").touch()
    sandbox.hand_over(tmp_path, [])
    (tmp_path / "holiday.jpg").touch()
    with pytest.raises(UserError, match="holds other files"):
        sandbox.hand_over(tmp_path, [])
    assert given == [tmp_path.name, "records.db"]


def test_a_closed_folder_is_not_called_full(tmp_path, monkeypatch):
    assert "Free some space" in cure_for_writing(tmp_path)
    assert "Change its permissions" in cure_for_writing(Path("/dev/null/box"))
    monkeypatch.setenv("STATE_DIRECTORY", str(tmp_path))
    assert "allow-folders" in cure_for_writing(Path("/dev/null/box"))
