"""Holds the words for shutting and opening a tile on each kind of box."""

from typing import NamedTuple

from shutbox.core.language import N_, _
from shutbox.rules.house import ShutBy


class Motion(NamedTuple):
    """Holds the words for moving a tile on one kind of box."""

    open: str  # "Lift 7"
    shut_again: str  # "Put 9 down"
    opened: str  # "Lifted 7"
    is_open: str
    is_shut: str
    must_stay: str
    all_shut: str
    reset: str  # a headline
    reset_short: str
    reset_all: str
    reset_row: str


MOTIONS: dict[ShutBy, Motion] = {
    "down": Motion(
        N_("Lift {}"),
        N_("Put {} down"),
        N_("Lifted {}"),
        N_("{} is up"),
        N_("{} is down"),
        N_("Shut tiles must stay down"),
        N_("Every tile is down"),
        N_("Stand tiles up"),
        N_("Tiles up"),
        N_("Stand all tiles up"),
        N_("Stand row {} up"),
    ),
    "up": Motion(
        N_("Lower {}"),
        N_("Put {} up"),
        N_("Lowered {}"),
        N_("{} is down"),
        N_("{} is up"),
        N_("Shut tiles must stay up"),
        N_("Every tile is up"),
        N_("Lay tiles down"),
        N_("Tiles down"),
        N_("Lay all tiles down"),
        N_("Lay row {} down"),
    ),
    "slid": Motion(
        N_("Open {}"),
        N_("Slide {} shut"),
        N_("Opened {}"),
        N_("{} is open"),
        N_("{} is shut"),
        N_("Shut tiles must stay shut"),
        N_("Every tile is shut"),
        N_("Slide tiles open"),
        N_("Open all"),
        N_("Slide all tiles open"),
        N_("Slide row {} open"),
    ),
}


def motion_of(shut_by: ShutBy) -> Motion:
    """Returns the words for one kind of box, in the current language."""
    return Motion(*map(_, MOTIONS[shut_by]))
