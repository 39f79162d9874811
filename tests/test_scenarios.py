from pathlib import Path

import pytest

from shutbox.app.saving import Saving
from shutbox.settings.model import Settings
from shutbox.sim.playback import play
from shutbox.sim.scenario import parse

SCENARIOS = sorted(Path(__file__).with_name("scenarios").rglob("*.txt"))


@pytest.fixture
def snapshots_are_checked(monkeypatch):
    """Each snapshot that the box would save must come back the same from its stored form."""
    send, checked = Saving.send, {}

    def sending(saving, snapshots, *others, **options):
        for name, snapshot in snapshots.items():
            kept = snapshot, getattr(snapshot, "replay", None)
            if checked.get(name) != kept:
                again, checked[name] = snapshot.decode(snapshot.version, snapshot.encode()), kept
                assert (again, getattr(again, "replay", None)) == kept
        send(saving, snapshots, *others, **options)

    monkeypatch.setattr(Saving, "send", sending)


@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_scenario(path, proofs, snapshots_are_checked):
    proofs.allow_long_names_in(text := path.read_text("utf-8"))
    scenario = parse(path.name, text, Settings())
    assert any(step.expectations for step in scenario.steps)
    for moment in play(scenario):
        cut = [words for words in moment.state["screen"] if "…" in words]
        assert not cut or path.stem == "long-names"
