"""A blocking D-Bus client for one service, which reports every failure as an OSError."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from jeepney import (
    AuthenticationError,
    DBusAddress,
    HeaderFields,
    MatchRule,
    Message,
    MessageType,
    message_bus,
    new_method_call,
)
from jeepney.io.blocking import DBusConnection

from shutbox.system.computer import BUS_SECONDS, Computer

PROPERTIES = "org.freedesktop.DBus.Properties"
# GLib, on which NetworkManager is built, answers with the first of these for an object that is gone.
MISSING_OBJECT = ("org.freedesktop.DBus.Error.UnknownMethod", "org.freedesktop.DBus.Error.UnknownObject")


class BusError(OSError):
    """The bus or the service has refused a call."""


class MissingObjectError(BusError):
    """The service does not have the object that was called, usually because it has just removed it."""


class Signal(NamedTuple):
    """A signal, with the path of the object that sent it."""

    path: str
    interface: str
    arguments: tuple[Any, ...]


class Bus:
    """Calls a service's methods, reads its properties and receives its signals."""

    def __init__(self, connection: DBusConnection, service: str, computer: Computer) -> None:
        self._connection = connection
        self._service = service
        self._computer = computer
        self._signals: deque[Message] = deque()
        connection.filter(MatchRule(type="signal"), queue=self._signals)

    def call(
        self, path: str, interface: str, method: str, *arguments: object, signature: str | None = None
    ) -> tuple[Any, ...]:
        """Calls a method and returns its results. `signature` gives the D-Bus types of the arguments."""
        address = DBusAddress(path, bus_name=self._service, interface=interface)
        return self._send(new_method_call(address, method, signature, arguments))

    def properties(self, path: str, interface: str) -> dict[str, Any]:
        """Returns the value of every property that an object has in one interface."""
        (variants,) = self.call(path, PROPERTIES, "GetAll", interface, signature="s")
        return values_of(variants)

    def subscribe(self, interface: str, member: str) -> None:
        """Begins to collect one kind of signal. Call it before the method that causes the signal."""
        rule = MatchRule(type="signal", sender=self._service, interface=interface, member=member)
        self._send(message_bus.AddMatch(rule))

    def signals(self, *, seconds: float) -> Iterator[Signal]:
        """Yields the collected signals in order, and waits for more until `seconds` have passed."""
        deadline = self._computer.now() + seconds
        while self._computer.now() < deadline:
            remaining = deadline - self._computer.now()
            try:
                message = self._connection.recv_until_filtered(self._signals, timeout=remaining)
            except TimeoutError:
                return
            fields = message.header.fields
            yield Signal(fields[HeaderFields.path], fields[HeaderFields.interface], message.body)

    def _send(self, message: Message) -> tuple[Any, ...]:
        method = message.header.fields[HeaderFields.member]
        try:
            reply = self._connection.send_and_get_reply(message, timeout=BUS_SECONDS)
        except TimeoutError:
            raise BusError(f"{self._service} did not answer {method}") from None
        if reply.header.message_type != MessageType.error:
            return tuple(reply.body)
        # The error's own text is left out, because it may name a network and the log goes into reports.
        error = reply.header.fields[HeaderFields.error_name]
        if error in MISSING_OBJECT:
            raise MissingObjectError(f"{method} failed: {error}")
        raise BusError(f"{method} failed: {error}")


@contextmanager
def connected(computer: Computer, service: str) -> Iterator[Bus]:
    """Opens a connection for one task, so that none outlives a restart of the bus or the service."""
    try:
        connection = computer.connect_to_the_bus()
    except AuthenticationError as error:
        raise BusError(f"The system bus refused the connection: {error}") from None
    with connection:
        yield Bus(connection, service, computer)


def values_of(variants: dict[str, tuple[str, Any]]) -> dict[str, Any]:
    """Returns a dictionary of D-Bus variants with the type removed from each value."""
    return {name: value for name, (_signature, value) in variants.items()}
