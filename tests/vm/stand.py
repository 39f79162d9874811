"""Checks what a visitor to a stand sees: the television, and the scoreboard on a phone."""

import re
from contextlib import suppress

from PIL import Image

from tests.support.boxes import until
from tests.vm.phone import Phone

WITH_A_TELEVISION = {"memory": 2048, "devices": ["virtio-gpu-pci"]}


def password_printed(by_the_installer):
    return re.search(r"with the password (\w+)", by_the_installer)[1]


def state_on_a_phone(pi, password):
    phone = Phone(pi)
    phone.host = phone.join("shutbox", password)
    return phone.read("/api/state")


def wait_for_the_scoreboard_on_the_television(pi):
    """Waits for the scoreboard's green felt, which no console or error page has."""

    def felt():
        with Image.open(pi.photograph_the_television()) as picture:
            colours = picture.convert("RGB").resize((32, 20)).getcolors(640)
        return sum(count for count, (red, green, blue) in colours if green > max(red, blue) + 15) > 60

    for _ in range(2):
        with suppress(AssertionError):
            return until(felt, seconds=400, every=5)
        pi.run("systemctl restart shutbox-kiosk")
    raise AssertionError(pi.run("journalctl --boot -o cat _UID=$(id -u shutbox-kiosk)") + pi.whole_log())
