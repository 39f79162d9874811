"""Lights the display while the box is still starting, by replaying the bytes that an earlier start kept.

It imports nothing slow, since loading the display's libraries is most of the wait.
"""

import marshal
import os
import threading
import time

NAME = "splash.bin"  # The file is in the service's state directory.
I2C_SLAVE = 0x0703  # It is defined in linux/i2c-dev.h.
TRIES, PAUSE_SECONDS = 600, 0.05

_cancelled = threading.Event()
_sending = threading.Lock()


def encode(bus: int, address: int, transfers: list[bytes]) -> bytes:
    """Returns the contents of a file from which `begin` can replay these I2C transfers."""
    return marshal.dumps((bus, address, transfers), 2)  # Version 2 gives the same bytes every time.


def begin() -> None:
    """Shows the picture as soon as the bus can be opened. Outside the service it does nothing."""
    if state := os.environ.get("STATE_DIRECTORY"):
        threading.Thread(target=_show, args=[f"{state}/{NAME}"], daemon=True).start()


def cancel() -> None:
    """Stops the splash, and returns once it can send nothing more to the display."""
    with _sending:
        _cancelled.set()


def _show(path: str) -> None:
    import fcntl  # Windows has no fcntl.

    try:
        with open(path, "rb") as file:  # noqa: PTH123 - pathlib is slow to import
            bus, address, transfers = marshal.load(file)
        for _ in range(TRIES):
            if os.access(f"/dev/i2c-{bus}", os.W_OK):
                break
            time.sleep(PAUSE_SECONDS)
        with _sending, open(f"/dev/i2c-{bus}", "wb", buffering=0) as display:  # noqa: PTH123
            fcntl.ioctl(display, I2C_SLAVE, address)
            if _cancelled.is_set():
                return
            for transfer in transfers:
                display.write(transfer)
    except (OSError, EOFError, ValueError, TypeError):
        return  # The box itself will report a display that is missing.
