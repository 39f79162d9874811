"""The box's host name, and the keys that no two cards may share."""

import re
import secrets
from contextlib import suppress

from shutbox.core.files import write_text
from shutbox.system.computer import Computer, ProgramError

UNNAMED = "shutbox-new"  # what the image is called until its first start
UNAMBIGUOUS = "abcdefghjkmnpqrstuvwxyz23456789"  # a person may have to copy these from the display


def random_word(length: int) -> str:
    return "".join(secrets.choice(UNAMBIGUOUS) for _ in range(length))


def name_of(computer: Computer) -> str:
    with suppress(OSError):
        return (computer.root / "etc/hostname").read_text().strip()
    return ""


def make_unique(computer: Computer) -> None:
    """At the first start of an image, makes the SSH host keys and then a name."""
    if name_of(computer) == UNNAMED:
        with suppress(ProgramError):  # SSH may not be installed
            computer.run("ssh-keygen", "-A")
        rename(computer, f"shutbox-{random_word(4)}")


def rename(computer: Computer, name: str) -> None:
    hosts = computer.root / "etc/hosts"
    others = re.sub(r"^127\.0\.1\.1\s.*\n?", "", hosts.read_text(), flags=re.MULTILINE)
    write_text(hosts, f"{others.rstrip()}\n127.0.1.1\t{name}\n")
    write_text(computer.root / "etc/hostname", f"{name}\n")
    computer.run("hostname", name)
    with suppress(ProgramError):  # it announces NAME.local, if it is installed
        computer.run("systemctl", "--no-block", "try-restart", "avahi-daemon")
