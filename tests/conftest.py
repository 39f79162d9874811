import os
import random
import shutil

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_home(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    for name in ("GPIOZERO_PIN_FACTORY", "STATE_DIRECTORY", "RUNTIME_DIRECTORY", "NOTIFY_SOCKET"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True)
def _seeded_dice(monkeypatch):
    """The box's own dice fall the same way in every run, so that no test passes or fails by luck."""
    chance = random.Random(2)
    monkeypatch.setattr(
        "shutbox.hardware.dice.throw", lambda count: tuple(chance.choices(range(1, 7), k=count))
    )


@pytest.fixture(scope="session")
def program():
    """Finds a program on PATH. Without it a user's test is skipped, and CI's fails."""

    def find(*names):
        path = next(filter(None, map(shutil.which, names)), None)
        if path is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")
        return path

    return find


@pytest.fixture(scope="session")
def browser(program):
    from playwright.sync_api import sync_playwright

    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("browser")
        elif "program" in item.fixturenames and item.path.parent.name == "kit":
            item.add_marker("kit")


@pytest.fixture
def system(tmp_path):
    from tests.support.system import running_helper

    with running_helper(tmp_path / "root") as system:
        yield system


@pytest.fixture
def proofs(monkeypatch):
    """Fails the test if any screen that it shows would have cut or overlapping words, in any language."""
    from tests.support.proofs import Proofs

    proofs = Proofs(monkeypatch)
    yield proofs
    assert sorted(proofs.faults) == []
