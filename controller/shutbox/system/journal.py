"""Reads the part of the system's journal that helps to explain a fault."""

from shutbox.system.computer import Computer

LINES = 2000
WARNING = 4  # In the journal, a lower priority is more urgent.
UNITS = ("shutbox", "shutbox-system", "shutbox-recover", "shutbox-kiosk")


def recent_log(computer: Computer) -> str:
    """Returns the box's own lines, systemd's lines about it, and the kernel's warnings, from every boot."""
    matches = []
    for unit in UNITS:  # To journalctl, a plus sign means "or".
        matches += [f"_SYSTEMD_UNIT={unit}.service", "+", f"UNIT={unit}.service", "+"]
    matches.append("_TRANSPORT=kernel")
    matches += [f"PRIORITY={level}" for level in range(WARNING + 1)]
    return computer.run("journalctl", "--no-pager", "--output=short-iso", f"--lines={LINES}", *matches)
