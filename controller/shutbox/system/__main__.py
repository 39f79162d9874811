"""The system helper's entry point, for systemd and the installer: `python -m shutbox.system ACTION`."""

import logging
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NoReturn

from shutbox.system import identity
from shutbox.system.computer import Computer
from shutbox.system.server import Server
from shutbox.system.updates import Updates
from shutbox.system.wifi import add_hotspot

ACTIVATED_SOCKET = 3  # the descriptor that systemd passes
STEP_SECONDS = 2


def serve(computer: Computer) -> NoReturn:
    server = Server(computer)
    chores: list[Callable[[], None]] = [
        partial(identity.make_unique, computer),
        server.updates.tidy,
        server.publish,
    ]
    for chore in chores:
        try:
            chore()
        except OSError as error:  # a full card must not cost the box its Wi-Fi
            logging.error("%s", error)
    threading.Thread(target=server.serve, args=[socket.socket(fileno=ACTIVATED_SOCKET)], daemon=True).start()
    while True:
        with suppress(OSError):
            server.sticks.look()
        server.publish()
        if server.wifi:
            server.wifi.step()
        time.sleep(STEP_SECONDS)


def main() -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    match sys.argv[1:]:
        case ["serve"]:
            serve(Computer())
        case ["recover"]:
            Updates(Computer(), lambda: None).recover()
        case ["add-hotspot"]:
            print(add_hotspot(Computer(), "shutbox", always=True))
        case _:
            sys.exit("Usage: python -m shutbox.system serve|recover|add-hotspot")


if __name__ == "__main__":
    main()
