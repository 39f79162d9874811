"""A new stand on Trixie, as a Pi 5."""

from tests.vm import stand
from tests.vm.pi import PI_5

RELEASE = "trixie"


def test_it_installs_plays_and_serves_a_phone_and_a_television(pi, person):
    pi.switch_on(PI_5)
    pi.run(stand.ADD_RADIOS)
    password = stand.password_printed(pi.install("shutbox", "--hotspot", "--kiosk"))
    pi.reboot(PI_5, **stand.WITH_A_TELEVISION)
    stand.wait_for_the_scoreboard_on_the_television(pi)
    pi.run("systemctl stop shutbox-kiosk")  # it takes all of the one emulated core
    person.come_to_the_game()
    score, _ = person.play_a_turn()
    state = stand.state_on_a_phone(pi, password)
    assert (state["turns"], state["faults"]) == ([{"player": "Player 1", "score": score}], [])
    doctor = pi.terminal("sudo shutbox doctor")
    assert person.answer(doctor) == 0, doctor.text
