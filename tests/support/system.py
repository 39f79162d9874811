"""The real system helper in a temporary root, with stand-ins for the programs that change a machine."""

import configparser
import json
import socket
import threading
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from shutbox.system import requests
from shutbox.system.client import Helper
from shutbox.system.computer import Computer, ProgramError
from shutbox.system.installation import Installation
from shutbox.system.server import Server

FILES = {
    "etc/hostname": "shutbox-ab12\n",
    "etc/hosts": "127.0.0.1 localhost\n127.0.1.1 shutbox-ab12\n",
    "etc/shutbox/manage-wifi": "",
    "sys/class/net/wlan0/operstate": "down\n",
    "var/lib/shutbox-system/kept.json": "{}",
    "run/shutbox-system/state.json": "{}",
}
REAL_PROGRAMS = ("cp", "gzip", "install.sh", "signify-openbsd", "tar")


class FakeComputer(Computer):
    def __init__(self, root):
        for name, text in FILES.items():
            if not (root / name).exists():
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                (root / name).write_text(text)
        super().__init__(root)
        self.seconds, self.radio_state = 1, "disconnected"
        self.calls, self.stick, self.log = [], None, ""
        self.routers = {}  # each network's password
        self.next_scan_misses = ()
        self.active, self.guests, self.is_wired, self._loaded = None, "", False, {}
        self._reload()

    def run(self, *command, **options):
        name, *arguments = Path(command[0]).name, *map(str, command[1:])
        self.calls.append(" ".join([name, *arguments]))
        if name in REAL_PROGRAMS:
            return super().run(*command, **options)
        return getattr(self, name, lambda *_: "")(*arguments) or ""

    def now(self):
        return self.seconds

    def plug_in_a_stick(self, id="AB12-CD34"):
        self.stick = self.root / f"stick-{id}"
        self.stick.mkdir(exist_ok=True)
        (self.root / "dev/disk/by-uuid" / id).mkdir(parents=True)
        return self.stick

    def lose_the_link(self):
        self._activate(None)

    @property
    def profiles(self):
        return sorted(profile["connection"]["id"] for profile in self._loaded.values())

    def lsblk(self, *_arguments):
        ids = [path.name for path in self.root.glob("dev/disk/by-uuid/*")]
        usual = {"subsystems": "block:scsi:usb", "fstype": "vfat", "label": "RED LION", "mountpoint": None}
        card = usual | {"path": "/dev/mmcblk0p1", "uuid": "boot", "subsystems": "block:mmc"}
        return json.dumps({"blockdevices": [card, *(usual | {"path": id, "uuid": id} for id in ids)]})

    def mount(self, *arguments):
        Path(arguments[-1]).rmdir()
        Path(arguments[-1]).symlink_to(self.root / f"stick-{arguments[-2]}")

    def umount(self, *arguments):
        Path(arguments[-1]).unlink()

    def journalctl(self, *_arguments):
        return self.log

    def iw(self, *arguments):
        return self.guests if "station" in arguments else ""

    def nmcli(self, *arguments):
        match arguments:
            case [*_, "DEVICE,TYPE,STATE", "device"]:
                return f"wlan0:wifi:{self.radio_state}" + "\neth0:ethernet:connected" * self.is_wired
            case ["--terse", *_, "connection"]:
                return "\n".join(map(self._row, self._loaded))
            case ["--terse", *_, "yes"]:
                return self._scan()
            case [*_, setting, "connection", "show", "uuid", id] if setting.endswith(".psk"):
                return ""  # as nmcli 1.52 sometimes does on a busy machine, with status 0
            case [*_, setting, "connection", "show", "uuid", id]:
                return self._value(id, setting.rpartition(".")[2])
            case [*_, "up", "uuid", id]:
                self._bring_up(id)
            case [_, "down" | "delete" as action, "uuid", id]:
                self._activate(None if id == self.active else self.active)
                if action == "delete":
                    Path(self._loaded.pop(id)["file"]["path"]).unlink()
            case ["connection", "reload"]:
                self._reload()
        return ""

    def _scan(self):
        missed, self.next_scan_misses = self.next_scan_misses, ()
        heard = [name for name in self.routers if name not in missed and self.radio_state != "unavailable"]
        return "\n".join(name.replace(":", "\\:") + ":WPA2" for name in heard)

    def _reload(self):
        self._loaded = {}
        for path in sorted(self.root.glob("*/NetworkManager/system-connections/*.nmconnection")):
            (profile := configparser.ConfigParser(interpolation=None)).read(path, "utf-8")
            self._loaded[profile["connection"]["uuid"]] = profile
            profile["file"] = {"path": str(path)}
        self._activate(self.active if self.active in self._loaded else None)

    def _row(self, id):
        connection, path = self._loaded[id]["connection"], Path(self._loaded[id]["file"]["path"])
        autoconnects = "no" if connection.get("autoconnect") == "false" else "yes"
        state = "activated" if id == self.active else ""
        return (
            f"802-11-wireless:{connection['id']}:{id}:{autoconnects}:{state}:/{path.relative_to(self.root)}"
        )

    def _value(self, id, key):
        profile = self._loaded[id]
        if key == "ssid":
            return bytes(map(int, profile["wifi"]["ssid"].split(";")[:-1])).decode()
        if key == "psk":
            return profile.get("wifi-security", "psk", fallback="").replace("\\s", " ")
        return "yes" if profile["wifi"].get("hidden") == "true" else "no"

    def _bring_up(self, id):
        self._activate(None)
        if self._loaded[id]["wifi"].get("mode") != "ap":
            if self._value(id, "ssid") not in self.routers:
                raise ProgramError("Connection activation failed: The Wi-Fi network could not be found")
            if self.radio_state.startswith("connecting"):
                self.seconds += 90
                raise ProgramError("Connection activation failed: IP configuration could not be reserved")
            if self.routers[self._value(id, "ssid")] != self._value(id, "psk"):
                raise ProgramError("Connection activation failed: Secrets were required, but not provided")
        self._activate(id)

    def _activate(self, id):
        self.active = id
        (self.root / "sys/class/net/wlan0/operstate").write_text("up\n" if id else "down\n")


class System:
    def __init__(self, computer, server, helper):
        self.computer, self.server, self.helper = computer, server, helper

    def pass_seconds(self, seconds=2):
        for _ in range(0, seconds, 2):
            self.computer.seconds += 2
            self.server.sticks.look()
            self.server.wifi.step()
            self.server.publish()
        return self.helper.state()

    def installation(self, **changes):
        return Installation(self.helper, self.computer.root, **changes)


@contextmanager
def running_helper(root, computer=None):
    computer = computer or FakeComputer(root)
    server = Server(computer)
    with TemporaryDirectory() as short_path, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address := f"{short_path}/socket")
        listener.listen()
        (thread := threading.Thread(target=server.serve, args=[listener])).start()
        server.publish()
        try:
            yield System(computer, server, Helper(Path(address), root / requests.STATE.relative_to("/")))
        finally:
            listener.shutdown(socket.SHUT_RDWR)
            thread.join()
