"""The result of one of `doctor`'s checks."""

from dataclasses import dataclass
from typing import Literal

Grade = Literal["ok", "note", "FAIL"]


@dataclass(frozen=True)
class Finding:
    """A grade for one part, with what was found and any cure."""

    grade: Grade
    part: str
    text: str  # It includes the cure, unless all is well.
