"""What a real box has around it, which a simulated one may lack."""

from pathlib import Path

from msgspec import Struct

from shutbox.system.client import Helper


class Installation(Struct, frozen=True):
    """The system helper, the settings file, and how the first start has just ended."""

    helper: Helper | None = None
    root: Path = Path("/")
    settings_path: Path | None = None
    settings_text: str | None = None  # that the box is running on
    options_answered: tuple[str, ...] = ()  # The wizard has just written these, so earlier choices end.
    awaits_a_backup: bool = False  # which will bring its settings with it
