"""The box's host name, and the keys that no two cards may share."""

import re
import secrets
from contextlib import suppress

from shutbox.core.files import write_text
from shutbox.system.host import Host, ProgramError

UNNAMED = "shutbox-new"  # what the image is called until its first start
UNAMBIGUOUS = "abcdefghjkmnpqrstuvwxyz23456789"  # a person may have to copy these from the display


def random_word(length: int) -> str:
    return "".join(secrets.choice(UNAMBIGUOUS) for _ in range(length))


def name_of(host: Host) -> str:
    with suppress(OSError):
        return (host.root / "etc/hostname").read_text().strip()
    return ""


def make_unique(host: Host) -> None:
    """At the first start of an image, makes the SSH host keys and then a name."""
    if name_of(host) == UNNAMED:
        with suppress(ProgramError):  # SSH may not be installed
            host.run("ssh-keygen", "-A")
        rename(host, f"shutbox-{random_word(4)}")


def rename(host: Host, name: str) -> None:
    hosts = host.root / "etc/hosts"
    others = re.sub(r"^127\.0\.1\.1\s.*\n?", "", hosts.read_text(), flags=re.MULTILINE)
    write_text(hosts, f"{others.rstrip()}\n127.0.1.1\t{name}\n")
    write_text(host.root / "etc/hostname", f"{name}\n")
    host.run("hostname", name)
    with suppress(ProgramError):  # it announces NAME.local, if it is installed
        host.run("systemctl", "--no-block", "try-restart", "avahi-daemon")
