"""Keeps the box on a known Wi-Fi network, or else makes it a hotspot."""

import logging
import re
import uuid
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from msgspec import structs

from shutbox.core.errors import UserError
from shutbox.core.language import _
from shutbox.core.system import Wifi, WifiProblem
from shutbox.system import identity
from shutbox.system.computer import Computer, ProgramError
from shutbox.system.network_manager import (
    CHOSEN,
    HOTSPOT,
    NetworkManager,
    Profile,
    client_keyfile,
    hotspot_keyfile,
)
from shutbox.system.requests import JoinWifi

MARKER = "etc/shutbox/manage-wifi"  # without it, the Wi-Fi is left to the Pi's owner
STARTING_SECONDS = 5  # between looks at a NetworkManager or a radio that is not ready
GRACE_SECONDS = 30  # for NetworkManager to connect by itself
ADDRESS_SECONDS = 60  # for it to get an address, since it would try for ever
# Looking for the router takes the hotspot down, so it is done less often while a phone is on it.
RETRY_SECONDS, RETRY_IN_USE_SECONDS = 120, 900
SSID, HIDDEN = "802-11-wireless.ssid", "802-11-wireless.hidden"
PASSWORD_LETTERS, MOST_NEARBY = 10, 30

log = logging.getLogger(__name__)


def add_hotspot(computer: Computer, network: str, always: bool) -> str:
    """Writes the hotspot's profile, and returns its new password."""
    manager, password = NetworkManager(computer), identity.random_word(PASSWORD_LETTERS)
    manager.write(
        manager.path(HOTSPOT), hotspot_keyfile(network, password, always=always, id=str(uuid.uuid4()))
    )
    return password


class WifiKeeper:
    """Decides what the radio does. Only `step` blocks, and only one thread calls it."""

    def __init__(self, computer: Computer, changed: Callable[[], None]) -> None:
        self._computer, self._manager, self._changed = computer, NetworkManager(computer), changed
        self.state = Wifi(country=computer.kept.country)
        self._orders: deque[Callable[[], None]] = deque(maxlen=1)
        self._radio = ""
        self._nearby: dict[str, str] = {}
        self._was_up: bool | None = None
        self._look_at = self._tried_at = 0.0
        self._adrift_since: float | None = None  # while no profile is active
        self._keeps_the_problem = False  # it is about the host's own choice, so a retry must not replace it

    def join(self, request: JoinWifi) -> None:
        if not 0 < len(request.network.encode()) <= 32:
            raise UserError(_("A network's name has 1 to 32 letters. Check it on the router."))
        password = request.password
        if password and not (8 <= len(password.encode()) <= 64 and password.isprintable()):
            raise UserError(_("A Wi-Fi password has 8 to 63 letters. Leave it empty for an open network."))
        self._orders.append(partial(self._join, request))

    def forget(self) -> None:
        self._orders.append(self._forget)

    def renamed(self) -> None:
        self._orders.append(self._rename_the_hotspot)

    def step(self) -> None:
        """Does whatever is due. While the link is steady, it runs no program."""
        now = self._computer.now()
        try:
            if not self._radio and now >= self._look_at:
                self._start(now)
            if self._radio:
                self._keep_connected(now)
        except OSError as error:
            log.warning("The Wi-Fi could not be managed: %s", error)
            self._look_at = now + (GRACE_SECONDS if self._radio else STARTING_SECONDS)

    def _keep_connected(self, now: float) -> None:
        if self._orders:
            self._orders.popleft()()
            self._look_at = now = self._computer.now()
        is_up = self._is_up
        if is_up != self._was_up:
            self._was_up, self._look_at = is_up, now + (0 if is_up else GRACE_SECONDS)
        if now >= self._look_at:
            self._look(now)
            self._was_up = self._is_up
            is_settled = self._was_up and self.state.mode == "joined"
            self._look_at = float("inf") if is_settled else self._computer.now() + GRACE_SECONDS

    @property
    def _is_up(self) -> bool:
        return (self._computer.root / "sys/class/net" / self._radio / "operstate").read_text().strip() == "up"

    def _start(self, now: float) -> None:
        self._look_at = now + GRACE_SECONDS
        radios = {name: state for name, kind, state in self._manager.devices() if kind == "wifi"}
        radio = next((name for name, state in radios.items() if state != "unmanaged"), "")
        if not radio:
            return
        self._manager.switch_the_radio_on()
        if radios[radio] == "unavailable":  # it is still starting, and a scan would find nothing
            self._look_at = now + STARTING_SECONDS
            return
        self._set_the_country(self._computer.kept.country)
        if not any(profile.name == HOTSPOT for profile in self._manager.profiles()):
            add_hotspot(self._computer, identity.name_of(self._computer)[:32], always=False)
            self._manager.reload()
        known = self._known(self._manager.profiles())
        self._keep_out_of_netplan(known)
        self._radio, self._was_up = radio, False
        self._look_at = now + (GRACE_SECONDS if known else 0)

    def _look(self, now: float) -> None:
        profiles = self._manager.profiles()
        known, active = self._known(profiles), next((each for each in profiles if each.is_active), None)
        self._set(knows_a_network=bool(known))
        self._adrift_since = None if active else self._adrift_since or now
        if active and active.name != HOTSPOT:
            self._show(active)
            if not self._nearby:
                self._scan()
        elif active and self._hotspot_may_stay(active, known, now):
            self._show(active)
        elif active or not self._is_getting_an_address(now):
            self._connect(known)

    def _connect(self, known: list[Profile]) -> None:
        """Joins one of the known networks. If none can be joined, it starts the hotspot."""
        self._scan()
        by_network = {self._manager.value(profile, SSID): profile for profile in reversed(known)}
        for network, profile in reversed(by_network.items()):
            may_be_there = network in self._nearby or self._manager.value(profile, HIDDEN) == "yes"
            problem = self._manager.activate(profile) if may_be_there else "not-found"
            if not (problem and self._keeps_the_problem):
                self._note(network, problem)
            if not problem:
                return self._show(profile)
        self._tried_at, hotspot = self._computer.now(), self._protected_hotspot()
        if self._would_open_the_cable(hotspot):
            return self._set(mode="wired", network="", hotspot_password="")
        if self._manager.activate(hotspot):
            raise ProgramError("The hotspot did not start")
        return self._show(hotspot)

    def _hotspot_may_stay(self, hotspot: Profile, known: list[Profile], now: float) -> bool:
        if not self._manager.password(hotspot) or self._would_open_the_cable(hotspot):
            return False
        return not (known and self._is_time_to_retry(now))

    def _protected_hotspot(self) -> Profile:
        """Returns the hotspot's profile as its file now has it. A profile with no password is given one."""
        self._manager.reload()
        hotspot = self._profile(HOTSPOT)
        if not self._manager.password(hotspot):
            self._rewrite_the_hotspot(hotspot, self._manager.value(hotspot, SSID))
            self._manager.reload()
        return self._profile(HOTSPOT)

    def _rewrite_the_hotspot(self, hotspot: Profile, network: str) -> None:
        """Keeps the uuid, since NetworkManager would take another for a different profile."""
        password = self._manager.password(hotspot) or identity.random_word(PASSWORD_LETTERS)
        keyfile = hotspot_keyfile(network, password, always=hotspot.autoconnects, id=hotspot.uuid)
        self._manager.write(self._computer.root / hotspot.file.lstrip("/"), keyfile)

    def _would_open_the_cable(self, hotspot: Profile) -> bool:
        """Returns whether the hotspot would let its guests into a wired network, unasked."""
        devices = [rest for _name, *rest in self._manager.devices()]
        return ["ethernet", "connected"] in devices and not hotspot.autoconnects

    def _is_getting_an_address(self, now: float) -> bool:
        is_trying = any(state.startswith("connecting (getting") for *_, state in self._manager.devices())
        return is_trying and now < (self._adrift_since or now) + ADDRESS_SECONDS

    def _join(self, request: JoinWifi) -> None:
        """Tries a network from a profile in memory, so that a failure or a power cut leaves the old one."""
        self._set(mode="joining", network=request.network, hotspot_password="", problem=None)
        if request.country:
            self._computer.keep(country=request.country)
            self._set_the_country(request.country)
        self._scan()
        keyfile = client_keyfile(request.network, request.password, self._nearby.get(request.network))
        trial = self._manager.path("shutbox-trial", lasting=False)
        try:
            self._manager.write(trial, keyfile)
            self._manager.reload()
            problem = self._manager.activate(next(p for p in self._manager.profiles() if p.uuid in keyfile))
            if not self._note(request.network, problem):
                self._manager.write(self._manager.path(CHOSEN), keyfile)
        finally:
            trial.unlink(missing_ok=True)
            self._manager.reload()
        if problem:
            self._connect(self._known(self._manager.profiles()))
            self._note(request.network, problem)
            self._keeps_the_problem = True

    def _forget(self) -> None:
        for profile in self._known(self._manager.profiles()):
            self._manager.delete(profile)
        self._computer.run("sync")
        self._note("", None)

    def _rename_the_hotspot(self) -> None:
        """Renames it from its next start, so that the phone which is restoring stays connected."""
        self._set_the_country(self._computer.kept.country)
        hotspot = self._profile(HOTSPOT)
        if not hotspot.autoconnects:
            self._rewrite_the_hotspot(hotspot, identity.name_of(self._computer)[:32])

    def _keep_out_of_netplan(self, known: list[Profile]) -> None:
        """Copies a network that Raspberry Pi Imager has set to a keyfile, which a power cut cannot erase."""
        generated = next((profile for profile in known if profile.file.startswith("/run/")), None)
        if generated and not self._manager.path(CHOSEN).exists():
            keyfile = (self._computer.root / generated.file[1:]).read_text("utf-8")
            keyfile = re.sub(r"^uuid=.*\n", "", keyfile, flags=re.MULTILINE)
            keyfile = re.sub(
                r"^id=.*", f"id={CHOSEN}\nuuid={uuid.uuid4()}", keyfile, count=1, flags=re.MULTILINE
            )
            self._manager.write(self._manager.path(CHOSEN), keyfile)
            self._manager.reload()

    def _known(self, profiles: list[Profile]) -> list[Profile]:
        """Returns the networks to join. A permanent hotspot gives way only to one chosen on a phone."""
        is_always_on = any(each.name == HOTSPOT and each.autoconnects for each in profiles)
        others = [each for each in profiles if each.name not in (HOTSPOT, CHOSEN) and not is_always_on]
        return [each for each in profiles if each.name == CHOSEN] + others

    def _is_time_to_retry(self, now: float) -> bool:
        if now < self._tried_at + RETRY_SECONDS:
            return False
        has_guests = bool(self._computer.run("iw", "dev", self._radio, "station", "dump"))
        return now >= self._tried_at + RETRY_IN_USE_SECONDS or not has_guests

    def _scan(self) -> None:
        """Lists the networks in range. A radio cannot do that while it is a hotspot."""
        for profile in self._manager.profiles():
            if profile.name == HOTSPOT and profile.is_active:
                self._manager.deactivate(profile)
        with suppress(ProgramError):
            self._nearby = self._manager.scan()
        self._set(nearby=tuple(self._nearby)[:MOST_NEARBY])

    def _profile(self, name: str) -> Profile:
        found = [profile for profile in self._manager.profiles() if profile.name == name]
        if not found:
            self._radio = ""  # so that the next step starts again, and makes it
            raise ProgramError(f"NetworkManager has no profile {name}")
        return found[0]

    def _set_the_country(self, country: str) -> None:
        if country:
            self._computer.run("iw", "reg", "set", country)
            self._set(country=country)

    def _show(self, active: Profile) -> None:
        network = self._manager.value(active, SSID)
        if active.name == HOTSPOT:
            self._set(mode="hotspot", network=network, hotspot_password=self._manager.password(active))
        else:
            self._set(mode="joined", network=network, hotspot_password="")

    def _note(self, network: str, problem: WifiProblem | None) -> WifiProblem | None:
        self._keeps_the_problem = False
        if problem and problem != self.state.problem:
            log.warning("A Wi-Fi network could not be joined: %s", problem)
        self._set(problem=problem, problem_network=network if problem else "")
        return problem

    def _set(self, **changes: Any) -> None:
        before, self.state = self.state, structs.replace(self.state, **changes)
        if self.state.mode != before.mode:
            log.info("Wi-Fi: %s", self.state.mode)
        self._changed()
