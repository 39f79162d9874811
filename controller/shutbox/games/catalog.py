"""The one place that lists the games."""

from collections.abc import Mapping

from msgspec.structs import asdict

from shutbox.core.batches import Snapshot
from shutbox.core.events import Millis
from shutbox.games.game import Roster
from shutbox.games.liars.game import LiarsDice
from shutbox.games.liars.play.state import LiarsOptions
from shutbox.games.liars.snapshot import LiarsSnapshot
from shutbox.games.shut.config import config_from
from shutbox.games.shut.game import ShutTheBox
from shutbox.games.shut.snapshot import ShutSnapshot
from shutbox.rules.house import Rows
from shutbox.rules.seats import names_for, seats_for
from shutbox.settings.model import Settings


def make_games(
    settings: Settings, snapshots: Mapping[str, Snapshot], standing: Rows, roster: Roster, now: Millis
) -> tuple[ShutTheBox, LiarsDice]:
    """Returns every game, resumed from its snapshot if it has one. Leagues are played in the first."""
    shut, liars = snapshots.get(ShutSnapshot.name), snapshots.get(LiarsSnapshot.name)
    names = names_for(max(2, len(settings.match.players)), settings.match.players)
    options = LiarsOptions(seats_for(names), **asdict(settings.liars))
    shut_the_box = ShutTheBox(
        config_from(settings), shut if isinstance(shut, ShutSnapshot) else None, standing, now, roster
    )
    shut_the_box.use_settings(settings)
    return shut_the_box, LiarsDice(options, liars if isinstance(liars, LiarsSnapshot) else None, roster)
