import pytest

from shutbox.core.events import Button, Flipped, Health, Held, Pressed
from shutbox.core.troubles import Trouble
from shutbox.hardware.sensing.input_decoder import InputDecoder
from shutbox.hardware.sensing.reading import Reading, RowSource

TILES = frozenset({1, 2, 3})


def events(reading_at, length, first=()):
    def reading(active):
        return Reading((TILES & set(active),), frozenset(Button) & set(active))

    inputs = InputDecoder(TILES, [RowSource("loom")], reading(first), settle_ms=15)
    return [(now, event) for now in range(length) for event in inputs.sample(reading(reading_at(now)), now)]


def test_a_reading_counts_once_it_has_held_since_its_last_bounce():
    assert events(lambda now: {1} if now not in (2, 5) else (), 100) == [(21, Flipped(TILES - {1}))]


def test_a_knock_is_nothing():
    assert events(lambda now: {1} if now < 15 else (), 100) == []


def test_a_chattering_tile_does_not_hold_up_another():
    assert events(lambda now: {1, 2} if now % 4 else {1}, 100) == [(15, Flipped(TILES - {1}))]


def test_back_is_a_press_or_a_hold_and_never_both():
    assert events(lambda now: {Button.BACK} if now < 100 else (), 2000) == [(175, Pressed(Button.BACK))]
    assert events(lambda now: {Button.BACK} if now < 1900 else (), 2000) == [(715, Held(Button.BACK))]


def test_a_button_that_is_down_at_the_start_is_no_press():
    assert events(lambda now: {Button.BACK} if now < 900 else (), 1000, first={Button.BACK}) == []


def test_a_jammed_next_button_stops_repeating():
    assert (
        10 < len(events(lambda now: {Button.NEXT}, 20_000)) == len(events(lambda now: {Button.NEXT}, 30_000))
    )


def test_a_chattering_sensor_is_named_stops_flipping_and_is_forgiven():
    seen = events(lambda now: {2} if now < 6000 and now // 30 % 2 else (), 12_000)
    (named, trouble), (_, cleared) = [(now, event) for now, event in seen if isinstance(event, Health)]
    assert (named < 1500, trouble, cleared) == (
        True,
        Health.of_tile(2, Trouble.TILE_CHATTERS),
        Health.of_tile(2, None),
    )
    assert not [event for now, event in seen if named < now < 6000]


def test_a_child_flapping_a_tile_is_not_chatter():
    seen = events(lambda now: {2} if now // 170 % 2 and now % 170 not in (1, 3) else (), 60_000)
    assert ({type(event) for _, event in seen}, len(seen) > 10) == ({Flipped}, True)


@pytest.mark.parametrize("period", [3, 18, 25, 40, 50])
@pytest.mark.parametrize("button", Button)
def test_a_chattering_button_is_named_and_never_pressed(button, period):
    seen = [
        event for _, event in events(lambda now: {button} if now < 8000 and now // period % 2 else (), 12_000)
    ]
    assert seen == [
        Health(f"{button} button", Trouble[f"{button.upper()}_CHATTERS"]),
        Health(f"{button} button", None),
    ]


@pytest.mark.parametrize(("down", "up"), [(25, 110), (65, 65), (100, 40), (200, 200)])
def test_a_quick_finger_loses_no_press(down, up):
    seen = events(lambda now: {Button.ROLL} if now % (down + up) < down else (), 40 * (down + up))
    assert [event for _, event in seen] == [Pressed(Button.ROLL)] * 40
