"""What a check can find."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    grade: Literal["ok", "note", "FAIL"]
    part: str
    text: str  # with its cure, unless all is well
