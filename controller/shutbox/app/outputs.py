"""Joins the stream of events to the box, and to the listeners that the settings ask for."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from shutbox.app.shell import Shell
from shutbox.core.driver import Report
from shutbox.core.events import Flipped
from shutbox.core.facts.common import Fact
from shutbox.core.ids import new_id
from shutbox.core.language import speaking
from shutbox.integrations.listener import Listener
from shutbox.integrations.narrator import Narrator
from shutbox.integrations.stream import Stream
from shutbox.rules.house import Rows
from shutbox.settings.model import Settings

if TYPE_CHECKING:
    from shutbox.integrations.wled import Strip


class Outputs:
    """Publishes what happens at the box. A box that nothing listens to has none of this."""

    def __init__(self, shell: Shell, rows: Rows) -> None:
        self._shell, self.stream = shell, Stream()
        self.listeners: dict[str, Listener] = {}
        organiser = shell.dispatcher.organiser
        with speaking("en"):
            self._narrator = Narrator(
                new_id(), shell.game, rows, lambda id: organiser.league.roster.name_of(id)
            )

    def publish(self, happened: list[Flipped | Fact]) -> None:
        with speaking("en"):
            events = list(self._narrator.tell(happened, self._shell.game, self._shell.faults.current))
            self.stream.publish(events, self._narrator.summary)

    def connect(self, settings: Settings, simulated_lights: "Strip | None", report: Report) -> None:
        for listener in self._listeners(settings, simulated_lights, report):
            self.listeners[listener.part] = listener
            self.stream.subscribers.append(listener.post)

    def _listeners(self, settings: Settings, strip: "Strip | None", report: Report) -> Iterator[Listener]:
        """Imports each only if it is needed, since imports slow a Pi's start."""
        if settings.mqtt.url:
            from shutbox.integrations.mqtt import Mqtt

            yield Mqtt(settings.mqtt, self._shell.preferences.box_id, self.stream, report)
        if settings.wled.url or strip:
            from shutbox.integrations.wled import Wled, over_http

            real = partial(over_http, settings.wled)
            yield Wled(settings.wled, strip if strip and not settings.wled.url else real, report)
        for name in dict.fromkeys(settings.plugins.enabled):
            from shutbox.integrations.plugins import PluginListener

            yield PluginListener(name, report)
