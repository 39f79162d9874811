"""Renders scenes, trains the finder and the counter further on them, and writes both as ONNX.

    pip install torch onnx
    python -m scripts.training.train WORK_FOLDER

It starts from the models that ship. Delete them to start from nothing, which takes more than one run.
A run takes about an hour on one core that has bfloat16, and 8 GB in the folder. Run again on the same folder,
it skips the steps that are done.
"""

import sys
from collections.abc import Callable
from functools import cache
from multiprocessing import Pool
from pathlib import Path
from random import Random
from typing import Any

import cv2
import numpy as np
import onnx
import torch
from torch import nn
from torch.nn import functional

from scripts.training.examples import TILE, counter_example, finder_example, is_on_a_die
from scripts.training.floors import SIDE
from scripts.training.scenes import COLUMNS, DECOY, MAX_THINGS, scene
from shutbox.sim.render.die import Array
from shutbox.vision.inputs import CROP, STRIDE, TYPICAL, for_finder

Scenes = list[tuple[Array, Array]]

MODELS = Path(__file__).parents[2] / "controller/shutbox/vision/models"

SCENES, FINDER_STEPS, COUNTER_STEPS = 40_000, 10_000, 40_000
RATE = 2.5e-3


def convolutions(before: int, *layers: tuple[int, int]) -> list[Any]:
    """Returns a stack of convolutions on `before` channels. Each layer is its channels and stride."""
    stack = []
    for channels, stride in layers:
        stack += [
            nn.Conv2d(before, channels, 3, stride, 1, bias=False),
            nn.BatchNorm2d(channels),
            nn.ReLU(inplace=True),
        ]
        before = channels
    return stack


def finder() -> Any:
    return nn.Sequential(
        *convolutions(3, (16, 2), (24, 2), (24, 1), (32, 2), (32, 1), (32, 1), (32, 1)), nn.Conv2d(32, 4, 1)
    )


def counter() -> Any:
    layers = convolutions(5, (24, 2), (24, 1), (48, 2), (48, 1), (64, 2), (64, 1), (96, 2))
    return nn.Sequential(*layers, nn.Conv2d(96, 64, 3), nn.ReLU(), nn.Conv2d(64, 7, 1))


def finder_loss(answer: Any, target: Any) -> Any:
    here, matters = target[:, 0], target[:, 1]
    presence = functional.binary_cross_entropy_with_logits(answer[:, 0], here, reduction="none") * matters
    errors = (answer[:, 1:] - target[:, 2:]).abs()
    return (presence.sum() + ((errors[:, 0] + errors[:, 1] + 2 * errors[:, 2]) * here).sum()) / (
        here.sum() + 1
    )


def counter_loss(answer: Any, faces: Any) -> Any:
    return functional.cross_entropy(answer.flatten(1), faces, label_smoothing=0.005)


def render(folder: Path) -> Scenes:
    paths = folder / "pictures.npy", folder / "things.npy"
    if not paths[1].exists():
        pictures = np.lib.format.open_memmap(paths[0], "w+", np.uint8, (SCENES, SIDE, SIDE, 3))
        things = np.zeros((SCENES, MAX_THINGS, COLUMNS), np.float32)
        with Pool() as pool:
            for n, rendered in enumerate(pool.imap(scene, range(SCENES), 50)):
                pictures[n], things[n] = rendered
        np.save(paths[1], things)
    return list(zip(np.load(paths[0], "r"), np.load(paths[1]), strict=True))


def tensors(examples: list[Any]) -> tuple[Any, Any]:
    inputs, targets = (torch.from_numpy(np.array(part)) for part in zip(*examples, strict=True))
    return inputs.contiguous(memory_format=torch.channels_last), targets


def start_from(shipped: Path, model: Any, sample: Any) -> None:
    """Loads a shipped model's weights into a model that can be trained, and that gives the same answers.

    Exporting folded each batch norm into its convolution, so this separates them again.
    """
    graph = onnx.load(shipped).graph
    values = {value.name: torch.tensor(onnx.numpy_helper.to_array(value)) for value in graph.initializer}
    folded = ([values[name] for name in node.input[1:]] for node in graph.node if node.op_type == "Conv")
    for layer in model:
        if isinstance(layer, nn.Conv2d):
            weight, bias = next(folded)
            layer.weight.zero_()[:, : weight.shape[1]] = weight
            if layer.bias is None:  # a batch norm follows, so only the direction of a filter matters
                scale = weight.flatten(1).norm(dim=1) / 2 + 1e-9
                layer.weight /= scale[:, None, None, None]
            else:
                layer.bias.copy_(bias)
        elif isinstance(layer, nn.BatchNorm2d):
            layer.weight.copy_(sample.std((0, 2, 3)) * scale)
            layer.bias.copy_(sample.mean((0, 2, 3)) * scale + bias)
        sample = layer(sample)


def fit(model: Any, path: Path, batch: Callable[[], list[Any]], loss_of: Any, steps: int) -> None:
    """Trains a model and saves it at `path`, or only loads it if that file is already there."""
    if not path.exists():
        if (shipped := MODELS / f"{path.stem}.onnx").exists():
            with torch.no_grad():
                start_from(shipped, model, tensors(batch() + batch() + batch())[0])
        model.to(memory_format=torch.channels_last).train()
        optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05, fused=True)
        schedule, running = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, steps, pct_start=0.1), 0.0
        for step in range(1, steps + 1):
            inputs, targets = tensors(batch())
            with torch.autocast("cpu", torch.bfloat16):
                answer = model(inputs)
            loss = loss_of(answer.float(), targets)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            running += loss.item()
            if step % 200 == 0:
                print(f"{path.stem} {step}/{steps}: loss {running / 200:.3f}", flush=True)
                running = 0
        torch.save(model.state_dict(), path)
    model.load_state_dict(torch.load(path))
    model.eval()


def false_finds(model: Any, picture: Array, things: Array) -> list[Array]:
    """Returns where the finder sees a die that is not there, which the counter must learn to reject."""
    small = cv2.resize(picture, (TILE, TILE), interpolation=cv2.INTER_AREA)
    with torch.no_grad():
        presence, dx, dy, size = model(torch.from_numpy(for_finder(small)[None]))[0].numpy()
    places = [
        np.array([(x + 0.5 + dx[y, x]) * STRIDE, (y + 0.5 + dy[y, x]) * STRIDE, np.exp(size[y, x]) * TYPICAL])
        * SIDE
        / TILE
        for y, x in np.argwhere(presence > -3)
    ]
    return [
        place
        for place in places
        if not is_on_a_die(place[0], place[1], place[2], things[things[:, 0] != DECOY])
    ]


def export(model: Any, name: str, side: int) -> None:
    free = {"pictures": {0: "count", 2: "height", 3: "width"}}
    example = (torch.zeros(1, model[0].in_channels, side, side),)
    # Opset 11 is what Bookworm's OpenCV 4.6 reads.
    torch.onnx.export(
        model,
        example,
        MODELS / name,
        input_names=["pictures"],
        dynamic_axes=free,
        opset_version=11,
        dynamo=False,
    )


def train(folder: Path, scenes: Scenes) -> tuple[Any, Any]:
    chance, finds, counts = Random(0), finder(), counter()

    def to_find() -> list[Any]:
        return [finder_example(*chance.choice(scenes), chance) for _ in range(32)]

    @cache
    def mistakes(n: int) -> list[Array]:
        return false_finds(finds, *scenes[n])

    # A scene is drawn as often as it has dice, and an empty one seldom.
    draws = [
        n
        for n, (_, things) in enumerate(scenes)
        for _ in range(int((things[:, 0] != DECOY).sum()) or int(n % 3 == 0))
    ]

    def to_count() -> list[Any]:
        return [counter_example(*scenes[n], mistakes(n), chance) for n in chance.choices(draws, k=96)]

    fit(finds, folder / "finder.pt", to_find, finder_loss, FINDER_STEPS)
    fit(counts, folder / "counter.pt", to_count, counter_loss, COUNTER_STEPS)
    return finds, counts


def main(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    cv2.setNumThreads(0)
    torch.manual_seed(0)
    finds, counts = train(folder, render(folder))
    export(finds, "finder.onnx", TILE)
    export(counts, "counter.onnx", CROP)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
