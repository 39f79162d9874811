"""A stand that runs the last release is upgraded in mid-match, and in the end is taken off the Pi."""

import pytest

from tests.vm import stand, upkeep

pytestmark = pytest.mark.slow

IMAGE = "bookworm"
SETTINGS = (
    '# The Red Lion\n[match]\nplayers = ["Maya", "Sam"]\nante = 5\n[display]\nidle_s = 3600\ndark_s = 3600\n'
)


def test_an_upgrade_keeps_the_match_and_the_hotspot_and_the_kiosk(pi, person):
    pi.has_radios = True
    pi.switch_on()
    pi.write("/etc/shutbox.toml", SETTINGS)
    password = stand.password_printed(pi.install("release", "--hotspot", "--kiosk"))
    pi.reboot()
    pi.run("systemctl stop shutbox-kiosk")  # with no television, it would only be restarting
    person.sees("Press ROLL")
    score, _ = person.play_a_turn()
    roll = person.roll()
    settings = pi.read("/etc/shutbox.toml")

    pi.install("shutbox")
    person.sees("A match is unfinished")
    assert (person.sees_dice(), pi.read("/etc/shutbox.toml")) == (roll, settings)
    assert pi.run("nmcli --get-values 802-11-wireless-security.pmf connection show shutbox-hotspot") == "1"
    person.shut_tiles_for(roll)

    pi.reboot()
    assert pi.run("systemctl is-enabled shutbox-kiosk") == "enabled"
    upkeep.wait_for_the_hotspot(pi)
    state = stand.state_on_a_phone(pi, password)
    assert (state["open"], state["pool"]) == (sorted(person.standing), 10)
    assert state["turns"] == ([{"player": "Maya", "score": score}] if score else [])


def test_uninstalling_leaves_only_the_settings_and_the_records(pi):
    pi.install("shutbox", "--uninstall")
    left = pi.run(
        "find /etc /opt /usr/local /boot -name '*shutbox*'; pgrep -u shutbox,shutbox-kiosk -l cage", None
    )
    assert left.split() == ["/etc/shutbox.toml"]
    assert "i2c" not in pi.read("/boot/firmware/config.txt").decode()
    assert pi.run("ls /var/lib/shutbox/records.db")
