"""A phone on the emulated machine's second radio. It knows only what the panel and the pages show."""

import json
import re
import shlex

from tests.support import eyes
from tests.support.boxes import until

RED_LION = "The Red Lion", "two pints, \\{x}"  # as in overlay/usr/local/lib/vm/router.sh
IN_THE_PHONE = "ip netns exec phone"


class Phone:
    def __init__(self, pi):
        self.pi, self.cookies, self.host, self.own_address = pi, {}, None, None

    def join(self, network, password):
        """Joins a network, and returns the address of its DHCP server."""
        self.pi.write(
            "/run/phone.conf", f'network={{\nssid="{network}"\npsk="{password}"\nieee80211w=0\n}}\n'
        )
        self.pi.run(
            "[ -e /run/netns/phone ] || { ip netns add phone;"
            " iw phy $(cat /sys/class/net/wlan1/phy80211/name) set netns name phone; };"
            " pkill -f 'phone.con[f]$' && sleep 2; ip -n phone address flush dev wlan1"
        )
        self.pi.run(f"{IN_THE_PHONE} wpa_supplicant -B -i wlan1 -c /run/phone.conf")
        lease = self.pi.run(f"{IN_THE_PHONE} busybox udhcpc -i wlan1 -n -q -t 60 -T 2 -s /bin/true")
        self.own_address, server = re.search(r"lease of (\S+) obtained from ([\d.]+)", lease).groups()
        self.pi.run(f"ip -n phone address add {self.own_address}/24 dev wlan1")
        return server

    def join_the_hotspot(self, person):
        self.join(*re.fullmatch(r"WIFI:T:WPA;S:(.*);P:(.*);;", person.scans("WIFI:")).groups())

    def pair(self, person):
        """Scans the panel and types its digits, and then moves to the box's name as the host's page does."""
        self.host = re.match(r"http://([\d.]+):8080/host", person.scans("http://"))[1]
        assert self.ask("/api/pair", {"code": eyes.digits(person.look()), "name": "Landlord"})[0] == 200
        person.sees("Paired")
        person.press("BACK")
        upkeep = self.read("/api/host")["upkeep"]
        if not upkeep["awaits_a_backup"]:
            ticket, origin = self.do("ticket")["ticket"], f"http://{self.host}:8080"
            self.host = f"{upkeep['name']}.local"
            assert self.ask("/same-box", options=f"-H 'Origin: {origin}'")[0] == 200
            assert self.ask(f"/move?ticket={ticket}")[0] == 303

    def address_of_the_box(self):
        if not self.host.endswith(".local"):
            return self.host
        look_up = f"{IN_THE_PHONE} python3 -IS /usr/local/lib/vm/resolve.py {self.host} {self.own_address}"
        return until(lambda: re.fullmatch(r"[\d.]+", self.pi.run(look_up, None)), seconds=180, every=2)[0]

    def ask(self, path, body=None, options=""):
        """Sends a request to the box, and returns the status and the body of the answer."""
        self.pi.run(self._curl(path, body, options))
        return self._answer()

    def read(self, path):
        status, body = self.ask(path)
        assert status == 200, body
        return json.loads(body)

    def do(self, action, **body):
        status, answer = self.ask(f"/api/host/{action}", body)
        assert status == 200, answer
        return json.loads(answer)

    def send(self, action, content, at_the_box=None):
        """Uploads a file. If the box asks about it, `at_the_box` answers."""
        with (self.pi.folder / "downloads.img").open("r+b") as downloads:
            downloads.write(content)
        curl = self._curl(f"/api/host/{action}", None, "-X POST -H Expect: -T -")
        self.pi.run("rm -f /run/sent; blockdev --flushbufs /dev/vdb")
        self.pi.run(f"(head -c {len(content)} /dev/vdb | {curl}; touch /run/sent) &")
        if at_the_box:
            at_the_box()
        until(lambda: self.pi.run("ls /run/sent", None) == "/run/sent", seconds=300, every=1)
        return self._answer()

    def _curl(self, path, body, options):
        sent = "" if body is None else f"--json {shlex.quote(json.dumps(body))}"
        cookie = f"-b {self.cookies[self.host]}" if self.host in self.cookies else ""
        where = f"--resolve {self.host}:8080:{self.address_of_the_box()} 'http://{self.host}:8080{path}'"
        patience = "--retry 20 --retry-delay 3 --retry-connrefused"
        outputs = "-D /run/headers -o /run/body"
        return f"{IN_THE_PHONE} curl -sS {patience} {outputs} {cookie} {sent} {options} {where}"

    def _answer(self):
        headers = self.pi.read("/run/headers").decode()
        if cookie := re.search(r"Set-Cookie: ([^;]+)", headers):
            self.cookies[self.host] = cookie[1]
        return int(re.findall(r"HTTP/1.1 (\d+)", headers)[-1]), self.pi.read("/run/body")
