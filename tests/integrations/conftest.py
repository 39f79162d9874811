import sys

import pytest

from tests.support import listeners


@pytest.fixture
def broker(program, tmp_path):
    (broker := listeners.Broker(program, tmp_path)).start()
    yield broker
    broker.stop()


@pytest.fixture
def lights():
    with listeners.Lights() as lights:
        yield lights
        lights.shutdown()
    assert lights.refused == []


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Installs a plug-in, and returns a function that gives its module once the box has imported it."""

    def install(name, source, *entry_point):
        module = listeners.install(tmp_path, name, source, *entry_point)
        monkeypatch.syspath_prepend(tmp_path)
        return lambda: sys.modules.get(module)

    return install
