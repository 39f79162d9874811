"""Builds a card for each release: Debian, dressed as Raspberry Pi OS Lite, with a clone in /home/pi.

Then it runs the product's own image builder on Trixie's card. Run it as root.
"""

import os
import re
import shutil
import sys
import tomllib
import uuid
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from subprocess import CalledProcessError

from scripts.image import update
from scripts.image.__main__ import customise
from tests.vm import kernel
from tests.vm.debian import Archive, emptied, sh, unpack

PROJECT = Path(__file__).parents[2]
BUILT = PROJECT / ".vm"
LAST_RELEASE = "8c3c478"
PYTHONS = {"bookworm": "3.11", "trixie": "3.13"}

# A Lite image has no git, so neither has the guest.
LITE = """
    apt base-files base-passwd bash coreutils dash dbus debianutils diffutils dpkg findutils grep gzip
    hostname iproute2 iw kmod libc-bin libpam-systemd login mawk ncurses-base nftables passwd procps sed
    sudo systemd systemd-sysv tar udev udhcpc util-linux wpasupplicant
    avahi-daemon dosfstools mount network-manager openssh-client systemd-timesyncd tzdata
"""
BOOT_STARTS_MIB, BOOT_MIB = 8, 64
NEXT_VERSION, BROKEN_VERSION = "90.1", "90.2"
KEY = BUILT / "keys/update.sec"
ONLY_ON_A_PI = {"python3-lgpio"}
NOT_NEEDED = (
    "getty@",
    "getty-static",
    "serial-getty@",
    "e2scrub_reap",
    "systemd-binfmt",
    "systemd-hwdb-update",
    "systemd-journal-catalog-update",
    "ldconfig",
    "modprobe@",
)


def build(release, modules):
    root = emptied(BUILT / f"{release}-tree")
    _install_packages(root, release)
    shutil.copytree(Path(__file__).with_name("overlay"), root, dirs_exist_ok=True)
    _configure(root)
    sh("cp", "--archive", "--link", modules, emptied(root / "usr/lib/modules"))
    _add_wheels(root, PYTHONS[release])
    _add_lgpio(root, PYTHONS[release])
    _add_clones(root / "home/pi")
    _write_card(root, BUILT / f"{release}.img")
    shutil.rmtree(root)


def build_the_product():
    """Writes shutbox.img, as `make image` does before it compresses it, and some updates for it."""
    signed = update.build(KEY, BUILT)
    customise(BUILT / "trixie.img", BUILT / "shutbox.img", signed, KEY, ["--kiosk"])
    _build_the_updates(signed)


def _build_the_updates(signed):
    sh("tar", "-xzf", signed, "-C", tree := emptied(BUILT / "update-tree"))
    (tree / "version").write_text(f"{NEXT_VERSION}\n")
    sh("sed", "-i", f"s/^Version: .*/Version: {NEXT_VERSION}/", *tree.glob("libraries/shutbox-*/METADATA"))
    update.sign(tree, KEY, BUILT / "good.update")
    (tree / "version").write_text(f"{BROKEN_VERSION}\n")
    with (tree / "libraries/shutbox/cli/run.py").open("a") as run:
        run.write("open('/var/lib/shutbox/records.db', 'w').write('half migrated')\nraise SystemError\n")
    update.sign(tree, KEY, BUILT / "broken.update")
    shutil.rmtree(tree / "libraries")
    update.public_key(stranger := KEY.with_name("stranger.sec"))
    update.sign(tree, stranger, BUILT / "forged.update")
    (BUILT / "cut-off.update").write_bytes((BUILT / "good.update").read_bytes()[:3_000_000])


def _write_card(root, card):
    """Lays the card out as Raspberry Pi OS does: a FAT partition for the firmware, and then the root."""
    card.write_bytes(b"")
    os.truncate(card, 3 << 30)
    boot, root_starts = root / "boot/firmware", BOOT_STARTS_MIB + BOOT_MIB
    sh("sfdisk", card, input=f"{BOOT_STARTS_MIB}M,{BOOT_MIB}M,c\n{root_starts}M,,83\n", text=True)
    sh(
        "mkfs.vfat",
        "-F",
        32,
        "-s",
        1,
        "-n",
        "bootfs",
        "--offset",
        BOOT_STARTS_MIB * 2048,
        card,
        BOOT_MIB * 1024,
    )
    sh("mcopy", "-i", f"{card}@@{BOOT_STARTS_MIB}M", *boot.iterdir(), "::")
    emptied(boot)
    options = f"lazy_itable_init=0,offset={root_starts << 20}"
    sh("mkfs.ext4", "-q", "-L", "rootfs", "-E", options, "-d", root, card, f"{3072 - root_starts}M")


def _asked_for_by_the_installer(root):
    """Returns the packages that the installer asks for, so that one which it forgets is missing here too."""
    (root / "boot/firmware").mkdir(parents=True)
    (root / "boot/firmware/config.txt").touch()
    (emptied(root / "etc") / "os-release").write_text("VERSION_CODENAME=bookworm\n")
    plan = sh(PROJECT / "systemd/install.sh", "--root", root, "--dry-run", "--image", "--kiosk", text=True)
    (root / "etc/os-release").unlink()
    return {word for word in re.search("apt-get install (.*)", plan)[1].split() if not word.startswith("-")}


def _install_packages(root, release):
    wanted = sorted({*LITE.split(), *_asked_for_by_the_installer(root)} - ONLY_ON_A_PI)
    merged = ["usr-is-merged"] if release == "bookworm" else []
    packages = Archive(BUILT, release).download_with_dependencies(wanted + merged)
    for part in ("bin", "sbin", "lib"):
        (root / "usr" / part).mkdir(parents=True)
        (root / part).symlink_to(f"usr/{part}")
    for part in ("info", "updates"):
        (root / "var/lib/dpkg" / part).mkdir(parents=True)
    for package in packages:
        unpack(package, root)
        (root / f"var/lib/dpkg/info/{package.name.partition('_')[0]}.list").touch()
    entries = (b"Status: install ok installed\n" + sh("dpkg-deb", "--field", package) for package in packages)
    (root / "var/lib/dpkg/status").write_bytes(b"\n".join(entries))
    # Bytecode is the same on every processor. If this machine lacks that Python, the guest is only slower.
    python = f"python{PYTHONS[release]}"
    libraries = (root / "usr/lib" / python, root / "usr/lib/python3")
    with suppress(OSError, CalledProcessError):
        sh(python, "-m", "compileall", "-qq", "-s", root, "-p", "/", "-x", "/(test|lib2to3)/", *libraries)


def _configure(root):
    """Does what the packages' maintainer scripts would have done."""
    for name in ("passwd", "group"):
        shutil.copy(root / f"usr/share/base-passwd/{name}.master", root / "etc" / name)
    shutil.copy(root / "usr/share/libc-bin/nsswitch.conf", root / "etc")
    (root / "etc/machine-id").write_text(f"{uuid.uuid4().hex}\n")
    authorities = b"".join(map(Path.read_bytes, root.glob("usr/share/ca-certificates/mozilla/*")))
    (root / "etc/ssl/certs/ca-certificates.crt").write_bytes(authorities)
    (root / "usr/bin/awk").symlink_to("mawk")
    for name in ("regulatory.db", "regulatory.db.p7s"):
        (root / "lib/firmware" / name).symlink_to(f"{name}-debian")
    (root / "var/log/journal").mkdir(exist_ok=True)
    sh("rm", "-rf", root / "var/run")
    (root / "var/run").symlink_to("/run")
    sh("systemd-sysusers", "--root", root)
    # pyudev finds libudev through the cache that this writes.
    emulator = [] if os.uname().machine == "aarch64" else ["qemu-aarch64-static"]
    sh(*emulator, root / "usr/sbin/ldconfig", "-r", root)
    running = ("vm-agent", "vm-coldplug", "vm-router", "NetworkManager", "avahi-daemon", "systemd-timesyncd")
    sh("systemctl", "--quiet", "--root", root, "enable", *running)
    sh("systemctl", "--quiet", "--root", root, "--global", "enable", "pipewire-pulse.socket", "wireplumber")
    (root / "etc/localtime").symlink_to("/usr/share/zoneinfo/Europe/London")
    # Raspberry Pi OS has none of these three. They are here so that the builder can be seen to remove them.
    sh("usermod", "--prefix", root, "--password", "$1$default$password", "pi")
    (root / "etc/ssh/ssh_host_ed25519_key").write_text("shared by every card")
    (root / "etc/systemd/system/multi-user.target.wants/ssh.service").symlink_to(
        "/lib/systemd/system/ssh.service"
    )
    sh("systemctl", "--quiet", "--root", root, "mask", *(f"{unit}.service" for unit in NOT_NEEDED))


def _download_wheels(folder, python, *requirements):
    platforms = [f"--platform=manylinux_2_{glibc}_aarch64" for glibc in (17, 28, 34)]
    options = [
        *platforms,
        "--platform=manylinux2014_aarch64",
        f"--python-version={python}",
        "--only-binary=:all:",
    ]
    sh(sys.executable, "-m", "pip", "download", "--quiet", "--dest", folder, *options, *requirements)


def _add_wheels(root, python):
    """Downloads the libraries to /srv/wheels, where the guest's pip looks because it has no network."""
    # gpiozero's colorzero asks for the first. pip would leave out the second if this Python is newer.
    needs = ["setuptools", "typing-extensions"]
    for text in (
        (PROJECT / "pyproject.toml").read_text(),
        _git("show", f"{LAST_RELEASE}:pyproject.toml").decode(),
    ):
        project = tomllib.loads(text)
        needs += project["build-system"]["requires"] + project["project"]["dependencies"]
    _download_wheels(root / "srv/wheels", python, *needs)


def _add_lgpio(root, python):
    """Makes Raspberry Pi's python3-lgpio from its author's wheel, in an apt repository on the card."""
    package, repository = emptied(root / "package"), emptied(root / "srv/apt")
    # There is no wheel for 3.13, but the one for 3.12 loads there under a plain name.
    _download_wheels(repository, min(python, "3.12"), "lgpio==0.2.2.0")
    (wheel,), libraries = repository.iterdir(), package / "usr/lib/python3/dist-packages"
    with zipfile.ZipFile(wheel) as files:
        files.extractall(libraries)
    next(libraries.glob("_lgpio.*.so")).rename(libraries / "_lgpio.so")
    fields = (
        "Package: python3-lgpio\nVersion: 0.2.2\nArchitecture: arm64\nMaintainer: tests\nDescription: lgpio\n"
    )
    (emptied(package / "DEBIAN") / "control").write_text(fields)
    sh("dpkg-deb", "-Zgzip", "--build", package, repository / "lgpio.deb")
    (repository / "Packages").write_bytes(sh("dpkg-scanpackages", ".", cwd=repository))
    (root / "etc/apt/sources.list").write_text("deb [trusted=yes] file:/srv/apt ./\n")
    shutil.rmtree(package)


def _add_clones(home):
    """Copies the working tree to `shutbox`, and the last release to `release`."""
    names = _git("ls-files", "--cached", "--others", "--exclude-standard")
    present = b"\n".join(name for name in names.splitlines() if (PROJECT / name.decode()).exists())
    sh("tar", "-xC", emptied(home / "shutbox"), input=sh("tar", "-cC", PROJECT, "-T-", input=present))
    sh("tar", "-xC", emptied(home / "release"), input=_git("archive", LAST_RELEASE))
    sh("chown", "-R", "1000:1000", home)
    home.chmod(0o700)


def _git(*arguments):
    return sh("git", "-C", PROJECT, *arguments)


if __name__ == "__main__":
    BUILT.mkdir(exist_ok=True)
    modules = kernel.build(BUILT)
    with ThreadPoolExecutor() as pool:
        bookworm = pool.submit(build, "bookworm", modules)
        build("trixie", modules)
        build_the_product()
        bookworm.result()
