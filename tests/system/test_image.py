"""The parts of the image builder that need no root. tests/vm builds an image and boots it."""

import hashlib
import json
import lzma
import re
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from scripts.image import __main__ as image
from scripts.image.update import PINS, PROJECT

TWO_PARTITIONS = bytes(450) + b"\x0c" + bytes(15) + b"\x83" + bytes(4000)


def test_every_dependency_is_pinned_to_a_version_that_the_project_allows():
    pinned = dict(re.findall(r"^([\w-]+)==(\S+) \\\n +--hash", PINS.read_text(), re.MULTILINE))
    for needed in map(
        Requirement, tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["dependencies"]
    ):
        assert pinned.get(canonicalize_name(needed.name), "0") in needed.specifier, "Run `make pins`."
        assert canonicalize_name(needed.name) in pinned, "Run `make pins`."


@pytest.mark.parametrize(
    ("packages", "format"), [("bash\t5\n", "systemd"), ("cloud-init\t25\n", "cloudinit-rpi")]
)
def test_the_manifest_describes_the_compressed_image(packages, format, tmp_path, program):
    program("xz")
    (tmp_path / "base.img.xz").write_bytes(lzma.compress(TWO_PARTITIONS))
    image.copy_the_base(tmp_path / "base.img.xz", card := tmp_path / "shutbox-1.2.img")
    (tmp_path / "shutbox-1.2.packages.txt").write_text(packages)
    (entry,) = json.loads(image.publish(card, "https://example.org/v1/").read_text())["os_list"]
    packed = (tmp_path / "shutbox-1.2.img.xz").read_bytes()
    assert (entry["url"], entry["init_format"]) == ("https://example.org/v1/shutbox-1.2.img.xz", format)
    assert (lzma.decompress(packed), entry["image_download_size"]) == (TWO_PARTITIONS, len(packed))
    assert entry["extract_sha256"] == hashlib.sha256(TWO_PARTITIONS).hexdigest()


def test_a_base_that_is_no_card_is_refused(tmp_path):
    (tmp_path / "base.zip").write_bytes(b"PK" * 999)
    with pytest.raises(SystemExit, match="two partitions"):
        image.copy_the_base(tmp_path / "base.zip", tmp_path / "card.img")
