"""A D-Bus daemon with one service, beneath jeepney. Every message goes through jeepney's wire format."""

import re
import socket
from itertools import count

from jeepney import DBusAddress, HeaderFields, Message, new_error, new_method_return, new_signal
from jeepney.io.blocking import DBusConnection

PROPERTIES = "org.freedesktop.DBus.Properties"


class RefusalError(Exception):
    """The service answers with this D-Bus error."""

    def __init__(self, name, text):
        self.name, self.text = name, text


class FakeBusConnection(DBusConnection):
    """A client's connection. Waiting for a message that never comes moves the computer's clock."""

    def __init__(self, computer, service):
        self._computer, self._service = computer, service
        self._rules, self._serials = [], count(1)
        super().__init__(socket.socket(socket.AF_UNIX))

    def send(self, message, serial=None):
        call = Message.from_buffer(message.serialise(serial=serial or next(self.outgoing_serial)))
        try:
            self._deliver(new_method_return(call, *self._answer(call)))
        except RefusalError as error:
            self._deliver(new_error(call, error.name, "s", (error.text,)))

    send_message = send

    def receive(self, *, timeout=None):
        message = self.parser.get_next_message()
        if message is None:
            self._computer.seconds += timeout
            raise TimeoutError
        return message

    def signal(self, path, interface, member, signature, *arguments):
        """Delivers a signal from the service, if the client has asked for its kind."""
        sent = {"type": "signal", "sender": self._service.name, "interface": interface, "member": member}
        if any(rule.items() <= sent.items() for rule in self._rules):
            self._deliver(new_signal(DBusAddress(path, interface=interface), member, signature, arguments))

    def _deliver(self, message):
        self.parser.add_data(message.serialise(serial=next(self._serials)))

    def _answer(self, call):
        """Returns the signature and the values of the reply."""
        fields = call.header.fields
        destination, method = fields[HeaderFields.destination], fields[HeaderFields.member]
        if (destination, method) == ("org.freedesktop.DBus", "Hello"):
            return "s", (":1.7",)
        if (destination, method) == ("org.freedesktop.DBus", "AddMatch"):
            self._rules.append(dict(re.findall(r"(\w+)='([^']*)'", call.body[0])))
            return None, ()
        assert destination == self._service.name, f"The stand-in does not know {destination}'s {method}"
        if not self._service.is_running:
            text = f"The name {destination} was not provided by any .service files"
            raise RefusalError("org.freedesktop.DBus.Error.ServiceUnknown", text)
        self._computer.calls.append(f"D-Bus {method}")
        signature = fields.get(HeaderFields.signature, "")
        member = f"{fields[HeaderFields.interface]}.{method}({signature})"
        return self._service.answer(self, fields[HeaderFields.path], member, call.body)
