"""Refuses text that would stall or overflow a parser, before any parser sees it."""

import re
from itertools import accumulate

from shutbox.core.errors import UserError

LONGEST_LINE = 2000  # characters, without its comment
DEEPEST = 8  # brackets within brackets, or parts of a dotted key
TOO_DEEP = f"It is nested more than {DEEPEST} deep. A setting is section.key, and a list is [1, 2]."
QUOTED_OR_COMMENT = re.compile(r"""#.*|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*'|["'].*""")


def check_line_lengths(text: str) -> None:
    for number, line in enumerate(text.split("\n"), 1):
        if (
            len(line) > LONGEST_LINE
            and "#" not in QUOTED_OR_COMMENT.sub(_without_quoted, line)[:LONGEST_LINE]
        ):
            raise UserError(f"Line {number} is over the limit of {LONGEST_LINE:,} characters. Shorten it.")


def check_nesting(text: str) -> None:
    bare = QUOTED_OR_COMMENT.sub("", text)
    depths = accumulate(1 if bracket in "[{" else -1 for bracket in re.findall(r"[][{}]", bare))
    if max(depths, default=0) > DEEPEST or any(
        part.count(".") >= DEEPEST for part in re.split("[=,\n]", bare)
    ):
        raise UserError(TOO_DEEP)


def _without_quoted(found: re.Match[str]) -> str:
    return found[0] if found[0].startswith("#") else " " * len(found[0])
