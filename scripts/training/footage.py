"""Scores the watcher on recordings of real throws.

    python -m scripts.training.footage FOLDER

The folder holds the videos and `throws.json`, which lists one throw for each video, or for each area of one:

    [{"video": "a.mp4", "dice": [2, 4], "area": [0, 0, 56, 72], "due": [1, 2]}]

`area` is the whole picture unless it is given, and `due` is the number of dice, up to two.
"""

import sys
from collections import Counter
from pathlib import Path

import msgspec

from shutbox.core.events import USUAL_CONFIDENCE, DiceRead
from shutbox.settings.model import CameraSettings
from shutbox.vision.recordings import throws


class Label(msgspec.Struct, forbid_unknown_fields=True):
    """Says what was thrown in one area of a video."""

    video: str
    dice: tuple[int, ...]
    area: tuple[int, int, int, int] = (0, 0, 100, 100)
    due: tuple[int, ...] = ()


def outcome(label: Label, reads: list[DiceRead]) -> str:
    """Returns how well the watcher did, in the words that the summary counts."""
    counted = [read.roll for read in reads if read.confidence > USUAL_CONFIDENCE]
    if counted and counted != [tuple(sorted(label.dice))]:
        return "wrong"
    if not reads:
        return "lost"
    if len(reads) > 1:
        return "reported twice"
    if counted:
        return "right"
    return f"asked: {reads[0].reason}"


def main(folder: Path) -> None:
    """Prints the outcome of each labelled throw, and then the totals."""
    totals = Counter[str]()
    for label in msgspec.json.decode((folder / "throws.json").read_bytes(), type=list[Label]):
        due = label.due or (min(2, len(label.dice)),)
        reads = [read for _, read in throws(folder / label.video, CameraSettings(area=label.area), due)]
        result = outcome(label, reads)
        totals[result] += 1
        print(label.video, label.area, result, flush=True)
    print(dict(totals))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
