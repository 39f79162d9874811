"""Shows the names in a list before `shutbox players` adds them."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import click

from shutbox.core.errors import UserError
from shutbox.core.files import read_bytes
from shutbox.league.name_lists import NameList, read_names

ENCODINGS = "utf-8, windows-1252, windows-1250, windows-1251 or macintosh"


def choose_names(
    path: Path, encoding: str | None, columns: Sequence[str], say: Callable[[str], None]
) -> list[str]:
    """Returns the names in a file. At a terminal it asks first, and offers other ways to read the file."""
    raw = read_bytes(path)
    found = read_names(raw, str(path), encoding, columns)
    while sys.stdin.isatty():
        say(found.problem or _described(found))
        answers = [
            *([] if found.problem else ["yes"]),
            "no",
            "column",
            *(["encoding"] if found.encoding else []),
        ]
        question = "Read it another way?" if found.problem else "Add them?"
        answer = click.prompt(f"{question} ({', '.join(answers)})", err=True).strip().lower()
        match [each for each in answers if answer and each.startswith(answer)]:
            case ["yes"]:
                return found.names
            case ["no"]:
                raise UserError("Nobody was added.")
            case ["column"]:
                columns = (
                    click.prompt(f"{_columns(found)} Which? Give two to join them", err=True)
                    .replace(",", " ")
                    .split()
                )
            case ["encoding"]:
                encoding = click.prompt(f"Which encoding, such as {ENCODINGS}", err=True).strip()
        try:
            found = read_names(raw, str(path), encoding, columns)
        except UserError as error:
            say(str(error))
            encoding, columns = found.encoding, list(map(str, found.chosen))
    if found.problem:
        raise UserError(f"{found.problem} {_columns(found)} --column and --encoding read it in another way.")
    say(_described(found))
    return found.names


def _columns(found: NameList) -> str:
    listed = ", ".join(f"{number} {label!r}" for number, label in enumerate(found.columns, 1) if label)
    return f"Its columns: {listed or 'none'}."


def _described(found: NameList) -> str:
    how = f"From column {' and '.join(map(str, found.chosen))}" + f", read as {found.encoding}" * bool(
        found.encoding
    )
    titles = [f"Left out as a title: {title!r}" for title in found.left_out]
    return "\n".join([*titles, f"{how}:", *(f"  {name}" for name in found.names)])
