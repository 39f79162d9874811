"""Stores every choice that release 0.4.0 has. Run it in a checkout of that release, with a new folder."""

import sys

from shutbox.core.values import replace
from shutbox.settings import commands
from shutbox.settings.connections import MqttSettings, WledSettings
from shutbox.settings.preferences import Override, digest_of, section_as_json
from tests.support.league import night

with night(sys.argv[1], dice={"source": "button"}) as box:
    in_file = box.simulator.settings
    sections = {
        "camera": replace(in_file.camera, area=(10, 20, 80, 90)),
        "mqtt": MqttSettings("mqtt://127.0.0.1:1", "box", "s3cret"),
        "wled": WledSettings("http://127.0.0.1:1", foul=7),
    }
    for name, section in sections.items():
        override = Override(section_as_json(section), digest_of(getattr(in_file, name)))
        box.ask(commands.ReplaceSection(name, override, getattr(section, "password", "")))
    for part, chosen in {"scoreboard": "network", "size": "large", "language": "fr", "dice": "keyed"}.items():
        box.ask(commands.Equip(part, chosen))
    box.ask(commands.Mute(True))
    box.ask(commands.SetVolume(1))
    box.ask(commands.LimitVolume(2))
    box.ask(commands.LockAlways(True))
    box.ask(commands.LetVisitorsSign(True))
    box.ask(commands.ApproveNames(False))
    box.ask(commands.SetTimeZone("Europe/Paris"))
    box.ask(commands.SwitchGame("liars"))
