from shutbox.sim.scenario_runner import ScenarioRunner
from tests.storage.test_store import kinds
from tests.support.boxes import settings


def test_the_demonstration_plays_whole_games_marked_silent_and_unrecorded(tmp_path):
    with ScenarioRunner(settings(rules={"preset": "fair"}, records={"directory": str(tmp_path)})) as runner:
        runner.wait(46_000)
        shown = []
        for _ in range(150):
            runner.wait(1600)
            assert "Demo. ROLL to play" in runner.state["screen"]
            shown.append(runner.state["demo"])
        assert {state["verdict"] for state in shown} == {"ready", "waiting", "legal", "reset"}
        assert all(state["now"]["chances"] for state in shown if state["roll"])
        assert (runner.heard(), runner.state["turns"], runner.state["open"]) == ([], [], list(range(1, 10)))
        assert kinds(tmp_path) == []
        runner.roll((6, 3))
        assert (runner.state["demo"], runner.state["roll"]) == (None, [6, 3])
