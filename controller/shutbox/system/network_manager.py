"""NetworkManager's profiles and devices, through nmcli.

Profiles are written as keyfiles. Raspberry Pi OS Trixie keeps those that nmcli adds in netplan's files, which
it rewrites at each start, so that a power cut can erase them (raspberrypi/trixie-feedback#99).
"""

import re
import uuid
from configparser import ConfigParser
from configparser import Error as KeyfileError
from pathlib import Path

from msgspec import Struct

from shutbox.core.files import replacing
from shutbox.core.system import WifiProblem
from shutbox.system.computer import Computer, ProgramError

HOTSPOT, CHOSEN = "shutbox-hotspot", "shutbox-wifi"
ACTIVATION_SECONDS = 90
SHORTEST_PASSWORD = 8  # WPA2 allows none that is shorter
PROBLEMS: dict[str, WifiProblem] = {  # by words in nmcli's message
    "Secrets were required": "password",
    "could not be found": "not-found",
    "IP configuration": "no-address",
}


class Profile(Struct, frozen=True):
    """One Wi-Fi profile."""

    name: str
    uuid: str
    autoconnects: bool
    is_active: bool
    file: str


def client_keyfile(network: str, password: str, security: str | None) -> str:
    """Returns a profile for joining a network. `security` is from the scan, and None if it was not seen."""
    key_management = "sae" if security == "WPA3" else "wpa-psk"
    return _keyfile(CHOSEN, str(uuid.uuid4()), network, password, key_management).format(
        connection="autoconnect-priority=200\nautoconnect-retries=0",
        wifi=f"mode=infrastructure\npowersave=2\nhidden={str(security is None).lower()}",
        security="",
        method="auto",
    )


def hotspot_keyfile(network: str, password: str, *, always: bool, id: str) -> str:
    """Returns the hotspot's profile. With `always`, it is preferred to networks that were known before.

    Every country allows channel 6. Protected management frames can stop a Pi's radio
    (raspberrypi/linux#7247).
    """
    if len(password) < SHORTEST_PASSWORD:
        raise ValueError("A hotspot must have a password")
    return _keyfile(HOTSPOT, id, network, password, "wpa-psk").format(
        connection=f"autoconnect={str(always).lower()}\nautoconnect-priority=100",
        wifi="mode=ap\nband=bg\nchannel=6",
        security="proto=rsn;\npairwise=ccmp;\ngroup=ccmp;\npmf=1",
        method="shared",
    )


def _keyfile(name: str, id: str, network: str, password: str, key_management: str) -> str:
    """Returns a template. The name is a list of bytes and the password is escaped, so both stay text."""
    ssid = "".join(f"{byte};" for byte in network.encode())
    psk = password.replace("\\", "\\\\").replace(" ", "\\s").replace("{", "{{").replace("}", "}}")
    security = f"[wifi-security]\nkey-mgmt={key_management}\npsk={psk}\n{{security}}\n" if password else ""
    return (
        f"[connection]\nid={name}\nuuid={id}\ntype=wifi\n{{connection}}\n"
        f"[wifi]\nssid={ssid}\n{{wifi}}\n{security}[ipv4]\nmethod={{method}}\n"
    )


class NetworkManager:
    """Lists, writes and activates Wi-Fi profiles."""

    def __init__(self, computer: Computer) -> None:
        self._computer = computer

    def devices(self) -> list[list[str]]:
        """Returns each device's name, type and state."""
        return self._table("DEVICE,TYPE,STATE", "device")

    def profiles(self) -> list[Profile]:
        rows = self._table("TYPE,NAME,UUID,AUTOCONNECT,STATE,FILENAME", "connection")
        return [
            Profile(name, id, autoconnects == "yes", state == "activated", file)
            for kind, name, id, autoconnects, state, file in rows
            if kind == "802-11-wireless"
        ]

    def value(self, profile: Profile, setting: str) -> str:
        return self._nmcli("-e", "no", "-g", setting, "connection", "show", "uuid", profile.uuid)

    def password(self, profile: Profile) -> str:
        """Returns the password in a profile's keyfile, or an empty string if the profile has no valid one.

        nmcli is not asked, because on a busy machine it sometimes prints an empty password with no error.
        """
        keyfile = ConfigParser(interpolation=None, strict=False)
        try:
            keyfile.read_string((self._computer.root / profile.file.lstrip("/")).read_text("utf-8"))
        except (KeyfileError, UnicodeError):
            return ""
        escaped = keyfile.get("wifi-security", "psk", fallback="")
        password = "\\".join(part.replace("\\s", " ") for part in escaped.split("\\\\"))
        return password if len(password) >= SHORTEST_PASSWORD else ""

    def scan(self) -> dict[str, str]:
        """Returns the security of each network in range, with the strongest first.

        It scans twice. nmcli may answer with a scan that was already under way, and one scan can miss a
        network. NetworkManager's list keeps what the earlier scan found.
        """
        for _ in range(2):
            found = self._table("SSID,SECURITY", "device", "wifi", "list", "--rescan", "yes")
        return {network: security for network, security in found if network}

    def path(self, name: str, lasting: bool = True) -> Path:
        folder = self._computer.root / ("etc" if lasting else "run") / "NetworkManager/system-connections"
        return folder / f"{name}.nmconnection"

    def write(self, path: Path, keyfile: str) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as unfinished:
            unfinished.write_text(keyfile, "utf-8")

    def reload(self) -> None:
        self._nmcli("connection", "reload")

    def switch_the_radio_on(self) -> None:
        """Raspberry Pi OS leaves it off until a country is set, but the hotspot is where that is done."""
        self._nmcli("radio", "wifi", "on")

    def activate(self, profile: Profile) -> WifiProblem | None:
        try:
            self._nmcli("--wait", str(ACTIVATION_SECONDS), "connection", "up", "uuid", profile.uuid)
        except ProgramError as error:
            return next((problem for words, problem in PROBLEMS.items() if words in str(error)), "failed")
        return None

    def deactivate(self, profile: Profile) -> None:
        self._nmcli("connection", "down", "uuid", profile.uuid)

    def delete(self, profile: Profile) -> None:
        self._nmcli("connection", "delete", "uuid", profile.uuid)

    def _nmcli(self, *arguments: str) -> str:
        return self._computer.run("nmcli", *arguments)

    def _table(self, fields: str, *arguments: str) -> list[list[str]]:
        """Returns nmcli's rows. It puts a backslash before each colon or backslash in a value."""
        lines = self._nmcli("--terse", "--fields", fields, *arguments).split("\n")
        rows = [re.findall(r"((?:\\.|[^\\:])*):", f"{line}:") for line in lines]
        whole = [row for row in rows if len(row) == len(fields.split(","))]
        return [[re.sub(r"\\(.)", r"\1", cell) for cell in row] for row in whole]
