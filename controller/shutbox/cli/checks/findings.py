"""What a check can find."""

from dataclasses import dataclass
from typing import Literal

Grade = Literal["ok", "note", "FAIL"]


@dataclass(frozen=True)
class Finding:
    grade: Grade
    part: str
    text: str  # with its cure, unless all is well
