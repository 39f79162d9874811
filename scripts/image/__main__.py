"""Turns Raspberry Pi OS Lite into a flashable shutbox image, with a manifest for Raspberry Pi Imager."""

import argparse
import hashlib
import json
import os
import re
import subprocess
import sys
from datetime import date
from pathlib import Path

from scripts.image import update
from scripts.image.update import PROJECT, VERSION, run

ADDED_MIB = {"": 400, "--kiosk": 1100, "--camera": 1500}  # The image grows by this much for the packages.
PARTITION_TYPES = [0x0C, 0x83]  # These are FAT32 and Linux.
DEVICES = {  # The tags are Imager's own.
    "Raspberry Pi 5": "pi5-64bit",
    "Raspberry Pi 4": "pi4-64bit",
    "Raspberry Pi 3": "pi3-64bit",
    "Raspberry Pi Zero 2 W": "pi3-64bit",
}


def copy_the_base(base: Path, image: Path) -> None:
    """Copies or unpacks the base to `image`, and exits if it lacks Raspberry Pi OS's two partitions."""
    if not base.is_file():
        sys.exit(f"There is no file {base}. Give BASE the 64-bit Raspberry Pi OS Lite, as .img or .img.xz.")
    if base.suffix.lower() == ".xz":
        with image.open("wb") as file:
            subprocess.run(["xz", "--decompress", "--stdout", base], stdout=file, check=True)
    else:
        run("cp", "--sparse=always", base, image)
    with image.open("rb") as file:
        table = file.read(512)[446:510]
    if list(table[4::16]) != [*PARTITION_TYPES, 0, 0]:
        image.unlink()
        sys.exit(
            f"{base} does not have Raspberry Pi OS's two partitions. Give BASE its .img or .img.xz file."
        )


def customise(base: Path, image: Path, signed: Path, key: Path, options: list[str]) -> None:
    """Writes an image that has the signed update installed. `options` are passed to the installer."""
    update.require("mcopy", "xz")
    if os.uname().machine != "aarch64":
        update.require("qemu-aarch64-static")
    copy_the_base(base, image)
    added_mib = sum(ADDED_MIB[each] for each in ["", *options])
    os.truncate(image, image.stat().st_size + (added_mib << 20))
    script = Path(__file__).with_name("customise.sh")
    as_root = ["sudo"] if os.geteuid() else []
    run(*as_root, script, image, signed, update.public_key(key), *options)


def publish(image: Path, folder_url: str | None) -> Path:
    """Compresses the image and returns its manifest, without which Imager offers none of its settings."""
    packages = image.with_suffix(".packages.txt").read_text()
    has_cloud_init = re.search(r"^cloud-init\s", packages, re.MULTILINE)
    extracted = {"extract_size": image.stat().st_size, "extract_sha256": _sha256(image)}
    run("xz", "--force", "--threads=0", "-3", image)
    packed = image.with_suffix(".img.xz")
    url = packed.resolve().as_uri()
    if folder_url:
        url = f"{folder_url.rstrip('/')}/{packed.name}"
    entry = {
        "name": f"shutbox {VERSION}",
        "description": "A referee for a real Shut the Box, on Raspberry Pi OS Lite (64-bit)",
        "icon": "",
        "url": url,
        **extracted,
        "image_download_size": packed.stat().st_size,
        "image_download_sha256": _sha256(packed),
        "release_date": date.today().isoformat(),
        "init_format": "cloudinit-rpi" if has_cloud_init else "systemd",
        "devices": sorted({*DEVICES.values()}),
    }
    devices = [{"name": name, "description": name, "tags": [tag]} for name, tag in DEVICES.items()]
    manifest = image.with_suffix(".rpi-imager-manifest")
    manifest.write_text(json.dumps({"imager": {"devices": devices}, "os_list": [entry]}, indent=2) + "\n")
    return manifest


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def main() -> None:
    """Builds the update, the image and the manifest in `dist`."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base", type=Path)
    parser.add_argument("--key", type=Path, default=update.DEFAULT_KEY)
    parser.add_argument("--url", help="The address of the folder that the image will be published in.")
    parser.add_argument("--without", nargs="*", choices=["camera", "kiosk"], default=[])
    arguments = parser.parse_args()
    options = [f"--{extra}" for extra in ("camera", "kiosk") if extra not in arguments.without]
    signed = update.build(arguments.key, PROJECT / "dist")
    image = signed.with_suffix(".img")
    customise(arguments.base, image, signed, arguments.key, options)
    print(f"Wrote {publish(image, arguments.url)}, with the image and the update beside it.")


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"{Path(error.cmd[0]).name} failed, as it says above. No image was finished.")
