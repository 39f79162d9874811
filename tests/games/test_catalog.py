"""The catalogue is the only way to a game, so it must agree with the settings and stay light to import."""

import subprocess
import sys
from typing import get_args

import pytest

from shutbox.games.catalog import CATALOG
from shutbox.settings.model import GAMES, GameId, Settings


def test_the_settings_offer_exactly_the_games_in_the_catalogue():
    assert list(CATALOG) == list(get_args(GameId)) == list(GAMES)


@pytest.mark.parametrize("id", CATALOG)
def test_a_summary_stays_as_it_was_when_its_game_goes_on(id):
    settings, registration = Settings(), CATALOG[id]
    standing = (settings.house_rules.all_tiles,)
    game = registration.make(settings, None, standing, tuple, 0)
    before, summary = game.snapshot(), game.summary()
    list(game.decide(summary.seating(("Ann", "Bo", "Cy")), 0))
    assert [player.name for player in game.players] == ["Ann", "Bo", "Cy"]
    assert summary.snapshot() == before != game.summary().snapshot()
    assert (game.id, type(before)) == (id, registration.snapshot)


def test_the_commands_that_read_the_records_import_no_screens():
    program = """
import sys
import shutbox.cli.history, shutbox.cli.stats, shutbox.storage.forgetting, shutbox.storage.disputes
print([name for name in sys.modules if name.startswith("shutbox.games.") and ".ui" in name])
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"
