"""Scores the reader on folders of photographs, and times it beside the usual recipe.

    python -m scripts.training.evaluate FOLDER...

Each folder has a labels.csv of `file,faces`. With no folder, it uses rendered trays.
"""

import csv
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import TypeVar

import cv2
import numpy as np

from shutbox.sim.render.clips import Tray
from shutbox.vision import pictures
from shutbox.vision.inputs import Picture
from shutbox.vision.reader import Reader

T = TypeVar("T")
Scenes = Iterator[tuple[Picture, list[int]]]


def photographs(folder: Path) -> Scenes:
    with (folder / "labels.csv").open() as labels:
        for row in csv.DictReader(labels):
            yield pictures.load(folder / row["file"]), sorted(map(int, row["faces"].split()))


def renders() -> Scenes:
    for seed in range(36):
        tray, roll = Tray(seed), sorted((seed // 6 + 1, seed % 6 + 1))
        list(tray.throw(tuple(roll), length=0))
        yield cv2.resize(next(tray.still(50)), (640, 480)), roll


def usual_recipe(picture: Picture) -> list[int]:
    """Reads dice the usual way: a median blur, SimpleBlobDetector, and pips within 40 pixels as one die."""
    blobs = cv2.SimpleBlobDetector.create().detect(
        cv2.cvtColor(cv2.medianBlur(picture, 7), cv2.COLOR_BGR2GRAY)
    )
    dice: list[list[complex]] = []
    for pip in (complex(*blob.pt) for blob in blobs):
        near = [die for die in dice if any(abs(pip - other) < 40 for other in die)]
        dice = [*(die for die in dice if die not in near), [pip, *(other for die in near for other in die)]]
    return sorted(map(len, dice))


def timed(work: Callable[[], T]) -> tuple[T, float]:
    began = time.perf_counter()
    return work(), (time.perf_counter() - began) * 1000


def milliseconds(work: Callable[[], object]) -> float:
    return timed(work)[1]


def score(name: str, scenes: Scenes, reader: Reader) -> None:
    tallies: dict[str, Counter[str]] = {}
    times = []
    for picture, truth in scenes:
        faces = reader.read(picture).faces
        if not truth:
            kind = "no dice"
        elif len(truth) < 3:
            kind = "1 or 2 dice"
        else:
            kind = "more dice"
        tally = tallies.setdefault(kind, Counter())
        if faces == truth:
            tally["right"] += 1
        elif faces is None:
            tally["unsure"] += 1
        else:
            tally["wrong"] += 1
        times.append([milliseconds(partial(work, picture)) for work in (usual_recipe, reader.read)])
    for kind, tally in sorted(tallies.items()):
        print(f"{name:22}{kind:13}{tally['right']:4} right{tally['unsure']:4} unsure{tally['wrong']:3} wrong")
    usual, read = (median(column) for column in np.transpose(times))
    print(f"{'':22}usual recipe {usual:.1f} ms; a read {read / usual:.2f} times")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    sets = {Path(folder).name: photographs(Path(folder)) for folder in sys.argv[1:]} or {"renders": renders()}
    for set_name, its_scenes in sets.items():
        score(set_name, its_scenes, Reader())
