import errno
import os

import pytest

from shutbox.core.errors import UserError
from shutbox.settings.last_good import LastGood
from shutbox.settings.writing import restore_settings, update

WITH_A_PASSWORD = '[mqtt]\nurl = "mqtt://broker.local"\npassword = "two pints"\n'


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "box.toml").write_text(WITH_A_PASSWORD)
    path.chmod(0o640)
    return path


@pytest.mark.parametrize("is_new", [False, True])
def test_a_file_is_private_from_the_moment_that_it_is_written(is_new, path, monkeypatch):
    path.chmod(0o644)
    if is_new:
        path.unlink()
    modes = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: modes.append(os.fstat(descriptor).st_mode))
    update(path, {"box": {"tiles": 12}})
    assert (modes[0] & 0o007, path.stat().st_mode & 0o007, "tiles = 12" in path.read_text()) == (0, 0, True)


def test_the_copy_of_the_last_good_settings_is_private(path, tmp_path):
    (copy := LastGood(path, tmp_path / "state")).keep(WITH_A_PASSWORD)
    assert copy.path.stat().st_mode & 0o777 == 0o600


def test_the_copy_of_replaced_settings_is_private(path):
    old = restore_settings(path, "box.tiles = 12")
    assert (old.read_text(), old.stat().st_mode & 0o777) == (WITH_A_PASSWORD, 0o600)


def test_a_full_card_is_named_without_the_password(path, monkeypatch):
    def fill_the_card(_descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fill_the_card)
    with pytest.raises(UserError, match="No space left") as refusal:
        update(path, {"box": {"tiles": 12}})
    assert ("pints" in str(refusal.value), path.read_text()) == (False, WITH_A_PASSWORD)
