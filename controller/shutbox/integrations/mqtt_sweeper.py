"""Clears the retained messages that the box has left under an old name or on an old broker."""

import logging
from contextlib import closing
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from msgspec import Struct
from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion

from shutbox.core.driver import Driver, Report
from shutbox.core.events import NEVER, Millis
from shutbox.core.values import replace
from shutbox.integrations import home_assistant
from shutbox.integrations.mqtt import (
    ANSWER_SECONDS,
    BAD_PASSWORD,
    Mqtt,
    close_connection,
    open_connection,
    signature,
)
from shutbox.integrations.notes import read_note, write_note
from shutbox.settings.connections import MqttSettings

FIRST_RETRY_MS, LAST_RETRY_MS = 60_000, 3_600_000
MOST_TRIES = 30
CHECK_PUBLISHER_MS = 1000

log = logging.getLogger(__name__)


class RefusedError(ConnectionError):
    """The broker has refused the user name or the password."""


class Place(Struct, frozen=True):
    """Identifies a broker, and the name under which the box has published there."""

    broker: MqttSettings
    box_id: str
    tries: int = 0  # This counts the failed attempts to clear it.

    @classmethod
    def of(cls, settings: MqttSettings, box_id: str) -> "Place":
        """Returns the place where a box with these settings publishes."""
        return cls(replace(settings.split(), name=settings.name or box_id), box_id)

    @property
    def key(self) -> tuple[str, str]:
        return self.broker.url, self.broker.name


class Visit:
    """Makes a short connection to a broker, and waits for the answer to each request."""

    def __init__(self, client_id: str) -> None:
        self._answers: SimpleQueue[str] = SimpleQueue()
        self._retained: dict[str, bytes] = {}
        self._client = client = Client(CallbackAPIVersion.VERSION2, client_id, reconnect_on_failure=False)
        client.on_connect, client.on_message = self._greeted, self._heard
        client.on_unsubscribe = client.on_publish = self._acknowledged

    def open(self, broker: MqttSettings) -> None:
        """Logs in, or raises an `OSError` that says why it cannot."""
        open_connection(self._client, broker)
        answer = self._next_answer()
        if answer in BAD_PASSWORD:
            raise RefusedError("it refused the login")
        if answer != "Success":
            raise ConnectionError(answer)

    def close(self) -> None:
        close_connection(self._client)

    def read(self, topic: str) -> bytes:
        """Returns the retained message on a topic, which is empty if there is none."""
        self._client.subscribe(topic)
        self._client.unsubscribe(topic)  # The broker sends the message before it acknowledges this.
        self._next_answer()
        return self._retained.get(topic, b"")

    def clear(self, topic: str) -> None:
        """Deletes the retained message on a topic."""
        self._client.publish(topic, b"", qos=1, retain=True)
        self._next_answer()

    def _next_answer(self) -> str:
        try:
            return self._answers.get(timeout=ANSWER_SECONDS)
        except Empty:
            raise TimeoutError("it has not answered") from None

    def _greeted(self, _client: Client, _data: Any, _flags: Any, reason: object, _properties: Any) -> None:
        self._answers.put(str(reason))

    def _acknowledged(self, *_details: Any) -> None:
        self._answers.put("")

    def _heard(self, _client: Client, _data: Any, message: MQTTMessage) -> None:
        self._retained[message.topic] = bytes(message.payload)


class Sweeper(Driver):
    """Notes where the box publishes, and clears each place that it has left. It reports no faults.

    It is a driver of its own so that an old broker which does not answer cannot delay any event.
    """

    part = "former mqtt"

    def __init__(
        self,
        note: Path,
        settings: MqttSettings,
        unnoted: list[MqttSettings],
        box_id: str,
        publisher: Mqtt | None,
        report: Report,
    ) -> None:
        super().__init__(report)
        self._note, self._publisher, self._is_closed = note, publisher, False
        self._current = Place.of(settings, box_id) if settings.url else None
        self._noted = read_note(note, list[Place])
        places = list(self._noted or [])
        for broker in unnoted:
            places += [Place.of(broker, box_id), Place.of(replace(broker, name=""), box_id)]
        self._former = {place.key: place for place in places}
        if self._current:
            self._former.pop(self._current.key, None)
        self._retry_at: dict[tuple[str, str], Millis] = {}

    def close(self) -> None:
        self._is_closed = True

    def step(self, now: Millis) -> Millis:
        self._save()
        due = NEVER
        for place in list(self._former.values()):
            if self._awaits_publisher(place):
                due = min(due, now + CHECK_PUBLISHER_MS)
                continue
            if now >= self._retry_at.get(place.key, -NEVER) and not self._is_closed:
                self._try(place, now)
                self._save()
            if place.key in self._former:
                due = min(due, self._retry_at.get(place.key, NEVER))
        return due

    def _awaits_publisher(self, place: Place) -> bool:
        """Returns whether the place may be the current one, reached through another address.

        The signature tells the two apart, once the box has published it.
        """
        if not self._publisher:
            return False
        return place.broker.name == self._publisher.name and not self._publisher.has_signed

    def _try(self, place: Place, now: Millis) -> None:
        try:
            self._clear(place)
        except (OSError, ValueError) as error:
            if place.tries + 1 < MOST_TRIES and not isinstance(error, RefusedError):
                self._former[place.key] = replace(place, tries=place.tries + 1)
                self._retry_at[place.key] = now + min(FIRST_RETRY_MS * 2**place.tries, LAST_RETRY_MS)
                return
            log.warning(
                "The old messages of shutbox/%s are still on %s (%s). Delete the device in Home Assistant.",
                place.broker.name,
                place.broker.url,
                error,
            )
        del self._former[place.key]

    def _clear(self, place: Place) -> None:
        """Deletes the retained messages of a place, unless they now belong to a box that uses them."""
        broker, name = place.broker, place.broker.name
        if self._current and self._current.broker.url == broker.url:
            broker = self._current.broker  # The old login may have been withdrawn.
        with closing(Visit(f"shutold{place.box_id}")) as visit:
            visit.open(broker)
            owner = visit.read(f"shutbox/{name}/owner")
            if owner and not self._is_abandoned(place, owner):
                return
            # After a power cut, the broker has yet to publish the last will, which would be retained anew.
            is_online = visit.read(f"shutbox/{name}/availability") == b"online"
            if is_online and not (owner and place.tries):
                raise ConnectionError("a box seems to be online under that name")
            visit.clear(home_assistant.discovery_topic(name))
            for ending in ("state", "availability", "owner"):
                visit.clear(f"shutbox/{name}/{ending}")
        if self._publisher and self._publisher.name == name:
            self._publisher.announce_again()  # A broker that withholds the signature may be the current one.

    def _is_abandoned(self, place: Place, owner: bytes) -> bool:
        """Returns whether a signature is this box's, from settings that it no longer has."""
        current = self._current
        has_same_name = current and current.broker.name == place.broker.name
        if current and has_same_name and owner == signature(current.box_id, current.broker.url):
            return False
        return owner.partition(b" ")[0] == place.box_id.encode()

    def _save(self) -> None:
        """Writes the note if it has changed. A place's password leaves the note with that place."""
        places = list(self._former.values())
        if self._current:
            places.append(self._current)
        if places != self._noted and not self._is_closed:
            self._noted = places
            public = [replace(place, broker=place.broker.public()) for place in places]
            write_note(self._note, places, without_passwords=public)
