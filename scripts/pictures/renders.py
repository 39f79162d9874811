"""Renders the boards with their parts fitted, and the printed parts, into hw/pictures/."""

import subprocess
from pathlib import Path

from PIL import Image

HW = Path(__file__).parents[2] / "hw"
WHOLE = "--autocenter", "--viewall"
MODELS = {
    "mast": ("mast", *WHOLE),
    "pockets": ("pockets", *WHOLE),
    "strip-mount": ("strip-mount", "--render", "--camera=99,10,0,55,0,20,350"),
    "switch-mount": ("switch-mount", "--render", "--camera=99,10,0,55,0,20,350"),
    "console-pi": ("assembly", "-Dstep=1", "--camera=56,55,25,28,0,20,380"),
    "console-bonnet": ("assembly", "-Dstep=2", "--camera=56,55,25,28,0,20,380"),
    "console": ("assembly", "-Dstep=3", "--camera=56,48,30,60,0,25,400"),
    "console-back": ("assembly", "-Dstep=3", '-Dpi="4"', "--camera=50,55,30,70,0,215,380"),
}


def model(picture: str, name: str, *options: str) -> None:
    look = "--quiet", "--imgsize=1000,600", "--colorscheme=Tomorrow"
    path = HW / "pictures" / f"{picture}.png"
    subprocess.run(["openscad", *look, *options, "-o", path, HW / f"{name}.scad"], check=True)


def board(name: str, side: str, size: tuple[int, int], *options: str) -> None:
    path = HW / "pictures" / f"{name}-{side}.png"
    look = f"--width={size[0]}", f"--height={size[1]}", "--side", "top" if side == "front" else "bottom"
    command = "kicad-cli", "pcb", "render", *look, "--background", "transparent", *options, "--output"
    subprocess.run(
        [*command, path, HW / "boards" / f"{name}.kicad_pcb"], check=True, stdout=subprocess.DEVNULL
    )
    with Image.open(path) as picture:
        picture.crop(picture.getbbox()).quantize().save(path, optimize=True)
    (HW / "boards" / f"{name}.kicad_prl").unlink(missing_ok=True)


if __name__ == "__main__":
    board("strip", "front", (2000, 400), "--zoom=4.5")
    board("strip", "back", (2000, 400), "--zoom=4.5", "--rotate=0,0,180")
    board("bonnet", "front", (1200, 700), "--zoom=1.6")
    for picture, how in MODELS.items():
        model(picture, *how)
