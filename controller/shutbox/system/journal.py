"""The part of the system's journal that helps to explain a fault."""

from shutbox.system.computer import Computer

LINES = 2000
UNITS = ("shutbox", "shutbox-system", "shutbox-recover", "shutbox-kiosk")


def recent_log(computer: Computer) -> str:
    """Returns the box's own lines, systemd's lines about it, and the kernel's warnings, from every boot."""
    ours = [f"{field}={unit}.service" for unit in UNITS for field in ("_SYSTEMD_UNIT", "UNIT")]
    kernel = ["_TRANSPORT=kernel", *(f"PRIORITY={level}" for level in range(5))]
    matches = [word for match in ours for word in (match, "+")] + kernel
    return computer.run("journalctl", "--no-pager", "--output=short-iso", f"--lines={LINES}", *matches)
