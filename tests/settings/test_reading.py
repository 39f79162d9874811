import json
import re

import pytest

from shutbox.core.errors import UserError
from shutbox.settings.example import example
from shutbox.settings.model import Settings
from shutbox.settings.reading import load

CLEAN = '[box]\ntiles = 10\n[rules]\nmoves = "two-tiles"\n[match]\nplayers = ["Zoë"]\n[web]\nenabled = true\n'
SHOUTED = (
    '[BOX]\nTiles = "10"\n[Rules]\nMOVES = "Two_Tiles"\n[Match]\nPlayers = ["Zoë"]\n[WEB]\nEnabled = TRUE\n'
)


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "box.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return load(tmp_path / "box.toml")

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("text", [CLEAN, SHOUTED])
def test_however_it_was_saved(read, encoding, newline, text):
    settings = read(text.replace("\n", newline).encode(encoding))
    assert settings == read(CLEAN)
    assert (settings.box.pins[-1], settings.rules.moves, settings.match.players) == (
        20,
        "two-tiles",
        ("Zoë",),
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Ann", "Émile", "José Müller", "Åsa Öberg", "Seán O\u2019Neil"])
def test_a_name_survives_in_the_shortest_file(read, encoding, name):
    assert read(f'match.players=["{name}"]'.encode(encoding)).match.players == (name,)


def test_names_in_a_central_european_file_are_read_rightly(read):
    assert read('match.players = ["Łukasz", "Paweł"]'.encode("cp1250")).match.players == ("Łukasz", "Paweł")


def test_the_example_shows_the_defaults(read):
    assert read(example()) == read("") == load(None) == Settings()
    uncommented = read(re.sub(r"^# (\w+ = )", r"\1", example(), flags=re.MULTILINE))
    assert uncommented == Settings()


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[rulez]", 'no section [rulez]. Did you mean "rules"?'),
        ("[box]\nsetle_ms = 3", 'no key "setle_ms". Did you mean "settle_ms"?'),
        ("[rules]\nscoring = 'gofl'", 'cannot be "gofl". Did you mean "golf"?'),
        ("[rules]\ntiles = 9", "It belongs under [box]"),
        ("tiles = 9", "outside any section. It belongs under [box]"),
        ("[box]\ntiles = 11", "Choose from: 9, 10, 12"),
        ("[box]\ntiles = 9\nTiles = 10", "set twice"),
        ("[box]\nsettle_ms = true", "whole number from 0 to 500"),
        ("[box]\ntile_pins = [4, 5]", "2 pins for 9 tiles"),
        ("[buttons]\nroll = 4", "Pin 4 is used twice: for tile 1 and for the roll button"),
        ("[buzzer]\npin = 3", "Pin 3, set for the buzzer, is taken by I2C"),
        ("[buzzer]\npin = 73", "from 0 to 27"),
        ("[match]\nplayers = 'Maya'", 'square brackets: ["Maya"]'),
        ("[match]\nplayers = []", "Give 1 to 8"),
        ("[match]\nplayers = ['Sam', 'sam']", 'Two players are called "Sam"'),
        ("[match]\nplayers = ['']", "1 to 20 printable"),
        ("[match]\nplayers = [7]", "must be text"),
        ("[rules]\nmoves = any", "line 2, column 9): `moves = any`"),
        ("match.format = 'canoga'\nrules.scoring = 'digital'", 'canoga format cannot be scored "digital"'),
        ("[match]\nformat = 'race'\nante = 1", "race format has no ante"),
        ("[rules", "`[rules`"),
        ("\x89PNG\0\0\0", "not a text file"),
        pytest.param("#" * 2**21, "limit of 1 MiB", id="huge"),
    ],
)
def test_a_mistake_is_named_with_its_cure(read, text, complaint):
    with pytest.raises(UserError, match=f"box.toml.*{re.escape(complaint)}"):
        read(text)


def test_a_key_outranks_the_preset_wherever_it_stands(read):
    settings = read("[match]\nrounds = 2\n[rules]\nscoring = 'golf'\npreset = 'Kids'")
    assert (settings.rules.moves, settings.rules.scoring, settings.match.rounds) == ("kids", "golf", 2)


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ('records.directory = "~shutbox-records"', '"~/shutbox-records"'),
        ('camera.keep_unsure = "~pictures"', '"~/pictures"'),
        ('dice.port = "/dev/tty\\u0000"', "U+0000"),
        ('records.directory = "D:\\temp"', "single quotes"),
        ('web.host = "127.0.0.1\u200e"', "U+200E"),
        ('web.host = "0.0.0..0"', "an address alone"),
        ('web.host = "http://box:8080"', "an address alone"),
        ("display.address = 0x78", "Use 0x3C"),
        ('display.address = "7A"', "Use 0x3D"),
        ('display.address = "3C"', "no quotes: 0x3C"),
        (
            "box.tile_pins = [7, 29, 31, 32, 33, 36, 11, 12, 35]",
            "BCM numbers, not positions on the header. Header pin 29 is GPIO 5",
        ),
        ('buttons.roll = "GPIO23"', "write 23"),
        ('match.players = ["\u202eSam"]', "printable"),
        ('match.players = ["\u200b"]', "printable"),
        ("box.tile_pins = " + "[\n" * 5000, "more than 8 deep"),
        ("box.tile_pins = " + "{a = " * 300, "more than 8 deep"),
        ("a." * 900 + "a = 1", "more than 8 deep"),
        ("a." * 30_000 + "a = 1", "2,000 characters"),
        ("web.port = " + "9" * 5000, "2,000 characters"),
        ("web.port = " + "9" * 1900, "from 0 to 65535"),
        ('web.host = "' + '\\"' * 400_000, "2,000 characters"),
    ],
    ids=lambda text: text[:30].encode(),
)
def test_what_would_fail_later_is_refused_now_in_one_short_line(read, text, cure):
    with pytest.raises(UserError, match=re.escape(cure)) as refusal:
        read(text)
    assert len(str(refusal.value)) < 400


def test_ordinary_names_of_any_script_and_long_comments_are_taken(read):
    names = ("علی\u200cرضا", "山田\u3000太郎", "👨\u200d👩\u200d👧")  # noqa: RUF001
    assert (
        read(f"match.players = {json.dumps(names, ensure_ascii=False)} # {'.' * 9000}").match.players == names
    )
