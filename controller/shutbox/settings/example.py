"""Writes the commented settings file that a user starts from."""

import json
import textwrap

from shutbox.settings.entries import KEYS, SECTIONS
from shutbox.settings.model import Settings

INTRODUCTION = """\
# Settings for shutbox. Every key is optional, and each is shown with its default.
# To change one, remove the # in front of it. Pins are BCM numbers.
"""
COMMENT_COLUMN, WIDTH = 28, 120


def example() -> str:
    """Returns a settings file in which every key is commented out."""
    return "\n".join([INTRODUCTION, *map(_section, SECTIONS)])


def _section(name: str) -> str:
    defaults = getattr(Settings(), name)
    lines = [_with_comment(f"[{name}]", SECTIONS[name].declaration.comment)]
    sentences = []  # TOML cannot write None, so a key with that default is described in words.
    for key, entry in KEYS[name].items():
        default, comment = getattr(defaults, key), entry.declaration.comment
        if default is None:
            sentence = f"The key `{key}` {comment}"
            sentences += textwrap.wrap(sentence, WIDTH, initial_indent="# ", subsequent_indent="# ")
        else:
            written = entry.declaration.written_as or json.dumps(default)
            lines.append(_with_comment(f"# {key} = {written}", comment))
    return "\n".join([*lines, *sentences, ""])


def _with_comment(line: str, comment: str) -> str:
    if not comment:
        return line
    return f"{line:{COMMENT_COLUMN - 1}} # {comment}"
