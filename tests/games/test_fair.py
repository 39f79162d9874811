from shutbox.sim.player import Player
from tests.records.test_store import kinds
from tests.support.boxes import settings


def test_the_demonstration_plays_whole_games_marked_silent_and_unrecorded(tmp_path):
    with Player(settings(rules={"preset": "fair"}, records={"directory": str(tmp_path)})) as player:
        player.wait(46_000)
        shown = []
        for _ in range(150):
            player.wait(1600)
            assert "Demo. ROLL to play" in player.state["screen"]
            shown.append(player.state["demo"])
        assert {state["verdict"] for state in shown} == {"ready", "waiting", "legal", "reset"}
        assert all(state["chances"] for state in shown if state["roll"])
        assert (player.heard(), player.state["turns"], player.state["open"]) == ([], [], list(range(1, 10)))
        assert kinds(tmp_path) == []
        player.roll((6, 3))
        assert (player.state["demo"], player.state["roll"]) == (None, [6, 3])
