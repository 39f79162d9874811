"""Joins the stream of events to the box, and to the listeners that the settings ask for."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from shutbox.app.leftovers import Leftovers
from shutbox.app.shell import Shell
from shutbox.core.driver import Driver, Report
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
    from shutbox.integrations.wled_link import Strip


class Outputs:
    """Publishes what happens at the box. A box that nothing listens to has none of this."""

    def __init__(self, shell: Shell, rows: Rows) -> None:
        self._shell, self.stream = shell, Stream()
        organiser = shell.dispatcher.organiser
        with speaking("en"):
            self._narrator = Narrator(
                new_id(), shell.game, rows, lambda id: organiser.league.roster.name_of(id)
            )

    def publish(self, happened: list[Flipped | Fact]) -> None:
        with speaking("en"):
            events = list(self._narrator.tell(happened, self._shell.game, self._shell.faults.current))
            self.stream.publish(events, self._narrator.summary)

    def connect(
        self, settings: Settings, simulated_lights: "Strip | None", leftovers: Leftovers, report: Report
    ) -> list[Driver]:
        """Returns the drivers that the settings ask for, and those that tidy up after earlier settings.

        Each is imported only if it is needed, since imports slow a Pi's start.
        """
        drivers = [
            *self._for_mqtt(settings, leftovers, report),
            *self._for_wled(settings, simulated_lights, leftovers, report),
        ]
        for name in dict.fromkeys(settings.plugins.enabled):
            from shutbox.integrations.plugins import PluginListener

            drivers.append(PluginListener(name, report))
        for driver in drivers:
            if isinstance(driver, Listener):
                self.stream.subscribers.append(driver.post)
        return drivers

    def _for_mqtt(self, settings: Settings, leftovers: Leftovers, report: Report) -> Iterator[Driver]:
        if not (settings.mqtt.url or leftovers.has_topics):
            return
        from shutbox.integrations.mqtt import Mqtt
        from shutbox.integrations.mqtt_sweeper import Sweeper

        box_id, publisher = self._shell.preferences.box_id, None
        if settings.mqtt.url:
            publisher = Mqtt(settings.mqtt, box_id, self.stream, report)
            yield publisher
        if note := leftovers.topics_note:
            yield Sweeper(note, settings.mqtt, leftovers.unnoted_brokers, box_id, publisher, report)

    def _for_wled(
        self, settings: Settings, simulated: "Strip | None", leftovers: Leftovers, report: Report
    ) -> Iterator[Driver]:
        if not (settings.wled.url or simulated or leftovers.lights_notes):
            return
        from shutbox.integrations.wled import FormerLights, Wled
        from shutbox.integrations.wled_link import over_http

        note = None
        if settings.wled.url:
            note = leftovers.note_for_lights(settings.wled)
            yield Wled(settings.wled, partial(over_http, settings.wled), report, note)
        elif simulated:
            yield Wled(settings.wled, simulated, report)
        for other in leftovers.lights_notes:
            if other != note:
                yield FormerLights(other, report)
