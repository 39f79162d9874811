"""The settings that the host's page offers as lists. Nothing that is not on a list can be chosen."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from msgspec import Struct

from shutbox.core.commands import Command
from shutbox.core.errors import UserError
from shutbox.core.language import N_, NAMES, Translated, _
from shutbox.display.staff_menu import VOLUMES, WHEN_LOCKED
from shutbox.games.shut.play import commands
from shutbox.games.shut.ui import setup_menu, words
from shutbox.settings import commands as shell_commands
from shutbox.web.status import Status

ON_OR_OFF = Translated({True: N_("On"), False: N_("Off")})
DICE_SOURCES = Translated(
    {
        "button": N_("The box's own"),
        "keyed": N_("Real dice, keyed in"),
        "serial": N_("Real dice, in the tray"),
        "camera": N_("Real dice, by camera"),
        "plugin": N_("Plug-in"),
    }
)


class Choice(Struct, frozen=True):
    """One setting, the values that it can take, and the command that changes it."""

    label: str
    current: Any
    names: Mapping[Any, str]
    take: Callable[[Any], Command]

    def as_json(self) -> dict[str, Any]:
        options = [[str(option), name] for option, name in self.names.items()]
        return {"label": self.label, "current": str(self.current), "options": options}

    def command(self, chosen: str, was: str) -> Command:
        """Returns the command for a chosen value.

        It refuses if the setting is no longer what the page showed.
        """
        for option in self.names if was == str(self.current) else ():
            if str(option) == chosen:
                return self.take(option)
        raise UserError(
            _("{label} cannot be that just now. Someone may just have changed the rules.").format(
                label=self.label
            )
        )


def of_the_rules(status: Status) -> dict[str, Choice]:
    setup = status.shut.table.setup
    game = {"game": Choice(_("Game"), status.game, Translated(status.titles), shell_commands.SwitchGame)}
    if status.game != "shut":
        return game
    rules, terms = setup.rules, setup.terms
    presets = dict(words.PRESETS) | (
        {setup.preset.id: _("{value}, altered").format(value=words.PRESETS[setup.preset.id])}
        if setup.altered
        else {}
    )
    return {
        "opponent": Choice(_("Opponent"), terms.opponent, words.SKILLS, commands.SetOpponent),
        "preset": Choice(_("Preset"), setup.preset.id, presets, commands.SetPreset),
        "format": Choice(_("Match"), terms.format.id, setup_menu.formats(terms), commands.SetFormat),
        **{
            term: Choice(words.TERMS[term], *setup_menu.numbers(term, terms), partial(commands.SetTerm, term))
            for term in terms.choosable
        },
        **{
            rule: Choice(_(label), getattr(rules, rule), names, partial(commands.SetRule, rule))
            for rule, (label, names) in words.HOUSE_RULES.items()
        },
        "start_shut": Choice(
            _("Start shut"),
            rules.start_shut,
            setup_menu.starts(rules.start_shut, rules),
            partial(commands.SetRule, "start_shut"),
        ),
        **(
            {"coach": Choice(_("Coach"), setup.coach, ON_OR_OFF, commands.SetCoach)}
            if status.shut.config.setup.coach
            else {}
        ),
        **game,
    }


def of_the_box(status: Status) -> dict[str, Choice]:
    kept = status.preferences
    has_plugins = status.settings.plugins.enabled or status.equipment.dice == "plugin"
    sources = {source: name for source, name in DICE_SOURCES.items() if source != "plugin" or has_plugins}
    return {
        "dice": Choice(_("Dice"), status.equipment.dice, sources, partial(shell_commands.Equip, "dice")),
        "sound": Choice(_("Sound"), kept.muted, {False: _("On"), True: _("Off")}, shell_commands.Mute),
        "volume": Choice(
            _("Volume"),
            kept.loudness,
            {level: name for level, name in VOLUMES.items() if level <= kept.volume_limit},
            shell_commands.SetVolume,
        ),
        "volume_limit": Choice(_("Volume limit"), kept.volume_limit, VOLUMES, shell_commands.LimitVolume),
        "language": Choice(
            _("Language"), status.equipment.language, NAMES, partial(shell_commands.Equip, "language")
        ),
        "size": Choice(
            _("Large mode"),
            status.equipment.size,
            {"usual": _("Off"), "large": _("On")},
            partial(shell_commands.Equip, "size"),
        ),
        "locked": Choice(_("The code is needed"), kept.always_locked, WHEN_LOCKED, shell_commands.LockAlways),
        "visitors": Choice(
            _("Visitors type names"), kept.visitors_sign, ON_OR_OFF, shell_commands.LetVisitorsSign
        ),
        "approval": Choice(_("Approve names"), kept.approve_names, ON_OR_OFF, shell_commands.ApproveNames),
    }
