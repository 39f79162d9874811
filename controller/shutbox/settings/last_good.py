"""Keeps a copy of the settings that the box last played on, to use if the file cannot be read."""

import logging
from contextlib import suppress
from pathlib import Path

from shutbox.core.errors import UserError
from shutbox.core.files import read_text, write_private_text

log = logging.getLogger(__name__)


class LastGood:
    """Keeps the text of the last settings that worked."""

    def __init__(self, original: Path, state_directory: Path) -> None:
        self.path = state_directory.joinpath("last-good", *original.absolute().parts[1:])
        self.text = ""
        with suppress(UserError):
            self.text = read_text(self.path)

    def keep(self, text: str) -> None:
        if text == self.text:
            return
        self.text = text
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            write_private_text(self.path, text)
        except OSError as error:
            log.warning("No copy of the settings can be kept in %s (%s)", self.path, error.strerror)
