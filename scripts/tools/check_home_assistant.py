"""Checks the discovery message and the recipe's automation with Home Assistant's own code.

Install `homeassistant` beside this project, and run: python -m scripts.tools.check_home_assistant
"""

import asyncio
import json
import re
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from shutbox.integrations.home_assistant import discovery

EVENT = '{"type": "roll", "player": "Maya", "dice": [6, 3], "id": "a-1", "game": "shut"}'
STATE = '{"player": "Maya", "score": null, "faults": ["wled"]}'


def theirs(name: str) -> Any:
    return import_module(f"homeassistant.{name}")


async def check(folder: str) -> None:
    hass, discovering = theirs("core").HomeAssistant(folder), theirs("components.mqtt.discovery")
    device = discovering._parse_device_payload(hass, discovery("box", "shutbox/box")[1], "shutbox-box", None)
    assert device, "Home Assistant refuses the device"
    for name, component in device["components"].items():
        platform = theirs(f"components.mqtt.{component['platform']}")
        discovering._merge_common_device_options(component, device)
        config = platform.DISCOVERY_SCHEMA(component | {"device": device["device"]})
        for key in [key for key in ("value_template", "json_attributes_template") if key in config]:
            config[key].hass = hass
            print(
                name,
                key,
                config[key].async_render_with_possible_json_value(EVENT if name == "game" else STATE),
            )
    recipes = (Path(__file__).parents[2] / "docs/recipes.md").read_text()
    automation = theirs("util.yaml").parse_yaml(re.findall(r"```yaml\n(.*?)```", recipes, re.DOTALL)[0])
    checked = theirs("components.automation.config").PLATFORM_SCHEMA(automation)
    theirs("components.mqtt.trigger").TRIGGER_SCHEMA(checked["triggers"][0])
    print("The automation is valid:", json.dumps(checked["alias"]))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        asyncio.run(check(scratch))
