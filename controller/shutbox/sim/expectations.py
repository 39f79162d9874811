"""`expect key=value`: compares a scenario's state with what its author wrote."""

import json
import re
from dataclasses import dataclass
from typing import Any

from shutbox.core.errors import UserError, suggest


@dataclass(frozen=True)
class Expectation:
    """One key of the state, and the value that a scenario expects."""

    key: str
    value: str

    def failure(self, state: dict[str, Any]) -> str | None:
        found = (
            [each["type"] for each in state["events"]] if self.key == "events" else _look_up(self.key, state)
        )
        wanted, actual = _words(self.value), _words(json.dumps(found, ensure_ascii=False))
        if self.key == "screen" and wanted:
            holds = f" {' '.join(wanted)} " in f" {' '.join(actual)} "
        else:
            holds = wanted in (actual, _words(_values_only(found)))
        return (
            None
            if holds
            else f"expected {self.key}={self.value}, but it is {json.dumps(found, ensure_ascii=False)}"
        )


def parse_expectation(clause: str) -> Expectation:
    key, equals, value = clause.partition("=")
    if not (key.strip() and equals):
        raise UserError("An expectation is key=value, as in `expect verdict=foul`.")
    return Expectation(key.strip().lower(), value.strip())


def _look_up(key: str, state: dict[str, Any]) -> object:
    """Follows a dotted key into the state. In a list of objects, a name gives that part of each of them."""

    def part(found: object, name: str) -> object:
        if isinstance(found, list | tuple):
            return [part(each, name) for each in found]
        if isinstance(found, dict) and name in found:
            return found[name]
        known = found if isinstance(found, dict) else state
        raise UserError(f'The state has no key "{key}". {suggest(name, known)}')

    found: object = state
    for name in key.split("."):
        found = part(found, name)
    return found


def _values_only(found: object) -> str:
    """Lets `turns=Maya:3` stand for the JSON."""
    if isinstance(found, dict | list):
        return " ".join(map(_values_only, found.values() if isinstance(found, dict) else found))
    return "" if found is None else str(found)


def _words(text: str) -> list[str]:
    """Without brackets, quotes or separators, `1,2` and `[1, 2]` are the same thing."""
    return re.findall(r"""[^\s,:\[\]{}"']+""", text.casefold())
