"""Describes the surroundings of a real box, which a simulated one may lack."""

from pathlib import Path

from msgspec import Struct

from shutbox.system.client import Helper


class Installation(Struct, frozen=True):
    """Holds the system helper, the settings file, and the outcome of a first start that has just ended."""

    helper: Helper | None = None
    root: Path = Path("/")
    settings_path: Path | None = None
    settings_text: str | None = None  # The box is running on this text of the settings file.
    options_answered: tuple[str, ...] = ()  # The wizard has just written these, so earlier choices end.
    awaits_a_backup: bool = False  # If so, the settings will come from that backup.
