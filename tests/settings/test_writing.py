import errno
import os

import pytest

from shutbox.core.errors import UserError
from shutbox.settings.writing import restore_settings, update

WITH_A_PASSWORD = '[mqtt]\nurl = "mqtt://broker.local"\npassword = "two pints"\n'


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "box.toml").write_text(WITH_A_PASSWORD)
    path.chmod(0o640)
    return path


def test_a_changed_file_keeps_its_mode(path):
    update(path, {"box": {"tiles": 12}})
    assert (path.stat().st_mode & 0o777, "tiles = 12" in path.read_text()) == (0o640, True)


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
