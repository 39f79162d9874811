"""A box with its web server on loopback."""

import pytest

from shutbox.web import guards
from tests.support.live import live_box, reserved_port


@pytest.fixture
def port():
    return reserved_port()


@pytest.fixture
def box(port, tmp_path, monkeypatch):
    monkeypatch.setattr(guards, "BURST", 10_000)
    with live_box(port, records={"directory": str(tmp_path / "records")}) as box:
        yield box
