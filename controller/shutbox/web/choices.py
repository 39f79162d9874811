"""The settings that the host's page offers as lists. Nothing that is not on a list can be chosen."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from msgspec import Struct

from shutbox.core.commands import Command
from shutbox.core.errors import UserError
from shutbox.core.language import _
from shutbox.games.shut.play import commands
from shutbox.games.shut.ui import setup_menu, words
from shutbox.settings.commands import SetOption
from shutbox.settings.declarations import ON_OR_OFF
from shutbox.settings.entries import OPTIONS
from shutbox.settings.model import Settings
from shutbox.web.status import Status


class Selector(Struct, frozen=True):
    """One list on the page: a setting, the values that it can take, and the command that changes it."""

    label: str
    current: Any
    names: Mapping[Any, str]
    take: Callable[[Any], Command]
    confirmed_at_the_box: Collection[Any] = ()

    def as_json(self) -> dict[str, Any]:
        """Returns what the page draws. Each value is sent as text."""
        return {
            "label": self.label,
            "current": str(self.current),
            "options": [[str(value), name] for value, name in self.names.items()],
            "confirmed_at_the_box": [str(value) for value in self.confirmed_at_the_box],
        }

    def value_of(self, chosen: str, was: str) -> Any:
        """Returns the value that the page has sent as text, unless the page showed an earlier setting."""
        values = {str(value): value for value in self.names}
        if was != str(self.current) or chosen not in values:
            message = _("{label} cannot be that just now. Someone may just have changed the rules.")
            raise UserError(message.format(label=self.label))
        return values[chosen]


def of_the_options(settings: Settings, are_rules: bool) -> dict[str, Selector]:
    """Returns a list for each option that the page shows among the rules, or for each of the others."""
    selectors = {}
    for option in OPTIONS.values():
        if option.names and option.is_on_the_page and are_rules == (option.menu == "setup"):
            current = option.value_in(settings)
            selectors[option.id] = Selector(
                label=_(option.long_label or option.label),
                current=current,
                names=option.offered(settings),
                take=partial(SetOption, option.id, current),
                confirmed_at_the_box=option.questions,
            )
    return selectors


def of_the_rules(status: Status) -> dict[str, Selector]:
    setup = status.shut.table.setup
    game = of_the_options(status.settings, are_rules=True)
    if status.game != "shut":
        return game
    rules, terms = setup.rules, setup.terms
    presets = dict(words.PRESETS) | (
        {setup.preset.id: _("{value}, altered").format(value=words.PRESETS[setup.preset.id])}
        if setup.altered
        else {}
    )
    return {
        "opponent": Selector(_("Opponent"), terms.opponent, words.SKILLS, commands.SetOpponent),
        "preset": Selector(_("Preset"), setup.preset.id, presets, commands.SetPreset),
        "format": Selector(_("Match"), terms.format.id, setup_menu.formats(terms), commands.SetFormat),
        **{
            term: Selector(
                words.TERMS[term], *setup_menu.numbers(term, terms), partial(commands.SetTerm, term)
            )
            for term in terms.choosable
        },
        **{
            rule: Selector(_(label), getattr(rules, rule), names, partial(commands.SetRule, rule))
            for rule, (label, names) in words.HOUSE_RULES.items()
        },
        "start_shut": Selector(
            _("Start shut"),
            rules.start_shut,
            setup_menu.starts(rules.start_shut, rules),
            partial(commands.SetRule, "start_shut"),
        ),
        **(
            {"coach": Selector(_("Coach"), setup.coach, ON_OR_OFF, commands.SetCoach)}
            if status.shut.config.setup.coach
            else {}
        ),
        **game,
    }
