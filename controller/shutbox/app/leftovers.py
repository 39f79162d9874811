"""Finds what an earlier run may have left on lights or on a broker, without importing their drivers."""

from contextlib import suppress
from pathlib import Path
from zlib import crc32

from msgspec import Struct

from shutbox.core.errors import UserError
from shutbox.settings.choices import chosen_values
from shutbox.settings.connections import MqttSettings, WledSettings
from shutbox.settings.last_good import LastGood
from shutbox.settings.model import Settings
from shutbox.settings.preferences import Choices
from shutbox.settings.reading import parse
from shutbox.storage.folder import default_directory
from shutbox.system.installation import Installation

TOPICS_NOTE = "mqtt-topics.json"
NO_TOPICS = b"[]"


class Leftovers(Struct, frozen=True):
    """The notes in the records folder. A box that keeps no records has none."""

    folder: Path | None = None
    lights_notes: list[Path] = []
    has_topics: bool = False
    unnoted_brokers: list[MqttSettings] = []  # A release that kept no note may have published to these.

    @property
    def topics_note(self) -> Path | None:
        return self.folder / TOPICS_NOTE if self.folder else None

    def note_for_lights(self, lights: WledSettings) -> Path | None:
        """Returns the file that says how to put back the lights at this address."""
        if not self.folder:
            return None
        return self.folder / f"lights-{crc32(lights.split().url.encode()):08x}.json"


def find_leftovers(
    folder: Path | None, in_file: Settings, choices: Choices, installation: Installation
) -> Leftovers:
    """Looks for notes in the records folder, and for the brokers of a release that kept no notes."""
    if not folder:
        return Leftovers()
    lights_notes = sorted(folder.glob("lights-*.json"))
    try:
        return Leftovers(folder, lights_notes, has_topics=(folder / TOPICS_NOTE).read_bytes() != NO_TOPICS)
    except OSError:
        brokers = [each for each in _known_brokers(in_file, choices, installation) if each.url]
        return Leftovers(folder, lights_notes, has_topics=bool(brokers), unnoted_brokers=brokers)


def _known_brokers(in_file: Settings, choices: Choices, installation: Installation) -> list[MqttSettings]:
    """Returns the [mqtt] sections of the settings file, the host's page and the last good settings."""
    brokers = [in_file.mqtt]
    brokers += [value for option, value in chosen_values(choices) if option.id == "mqtt"]
    if path := installation.settings_path:
        text = LastGood(path, default_directory()).text
        if text and text != installation.settings_text:
            with suppress(UserError):
                brokers.append(parse(text, path).mqtt)
    return brokers
