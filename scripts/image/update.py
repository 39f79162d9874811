"""Builds a signed update: shutbox and its pinned libraries, ready to import on a 64-bit Pi."""

import argparse
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

PROJECT = Path(__file__).parents[2]
PINS = Path(__file__).with_name("requirements.txt")
VERSION: str = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["version"]
PYTHONS = ("3.11", "3.13")  # These are Bookworm's and Trixie's.
PLATFORMS = ("manylinux2014_aarch64", *(f"manylinux_2_{glibc}_aarch64" for glibc in (17, 28, 34)))
SIGNIFY = "signify-openbsd"
DEFAULT_KEY = Path.home() / ".config/shutbox/update.sec"


def run(*command: str | Path) -> None:
    """Runs a program, and raises a CalledProcessError if it fails."""
    subprocess.run(command, check=True)


def require(*programs: str) -> None:
    """Exits with advice if any of these programs is not installed."""
    missing = [program for program in programs if not shutil.which(program)]
    if missing:
        sys.exit(f"This needs {', '.join(missing)}. docs/image.md lists the packages to install.")


def public_key(secret: Path) -> Path:
    """Returns the public half of a key, and first makes the pair if there is none."""
    public = secret.with_suffix(".pub")
    if secret.suffix != ".sec":
        sys.exit(f"The key's name must end in .sec, and {secret} does not.")
    if not secret.exists():
        secret.parent.mkdir(0o700, parents=True, exist_ok=True)
        run(SIGNIFY, "-G", "-n", "-c", "shutbox updates", "-p", public, "-s", secret)
        print(f"Made the signing key {secret}. Keep a copy: boxes take only updates that are signed with it.")
    if not public.exists():
        sys.exit(f"{public} is missing. Put the key's public half beside it.")
    return public


def gather(tree: Path) -> None:
    """Fills a folder with everything that an update holds.

    The two Pythons share one set of libraries, since their compiled modules have different names.
    """
    libraries = tree / "libraries"
    pip = (sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps")
    for python in PYTHONS:
        with TemporaryDirectory() as scratch:
            target = [
                "--target",
                scratch,
                "--no-compile",
                "--only-binary=:all:",
                f"--python-version={python}",
            ]
            platforms = [f"--platform={platform}" for platform in PLATFORMS]
            run(*pip, *target, *platforms, "--require-hashes", "--requirement", PINS)
            shutil.copytree(scratch, libraries, dirs_exist_ok=True)
    run(*pip, "--target", libraries, "--upgrade", "--no-compile", PROJECT)
    shutil.rmtree(libraries / "bin")
    for origin in libraries.glob("*.dist-info/direct_url.json"):  # It names the builder's own folder.
        origin.unlink()
    shutil.copytree(PROJECT / "systemd", tree / "systemd")
    (tree / "version").write_text(f"{VERSION}\n")
    for python in PYTHONS:
        _compile(tree, python)


def _compile(tree: Path, python: str) -> None:
    """Adds bytecode, which a Pi is slow to make, if this machine has that version of Python."""
    program = f"python{python}"
    if not shutil.which(program):
        return
    command = [program, "-m", "compileall", "-qq", "-s", str(tree), str(tree / "libraries")]
    if subprocess.run(command, stderr=subprocess.DEVNULL).returncode == 0:
        (tree / f"compiled-cpython-{python.replace('.', '')}").touch()


def sign(tree: Path, key: Path, output: Path) -> None:
    """Packs the folder with its version first, and puts the signature in the gzip header."""
    with TemporaryDirectory() as scratch:
        archive = Path(scratch, "update.tar.gz")
        names = sorted((path.name for path in tree.iterdir()), key=lambda name: name != "version")
        run("tar", "--owner=0", "--group=0", "--mode=go=u-w", "-czf", archive, "-C", tree, *names)
        run(SIGNIFY, "-Sz", "-s", key, "-m", archive, "-x", output)


def build(key: Path, folder: Path) -> Path:
    """Writes this version's signed update in `folder`, and returns its path."""
    require(SIGNIFY, "tar")
    public_key(key)
    folder.mkdir(parents=True, exist_ok=True)
    output = folder / f"shutbox-{VERSION}.update"
    with TemporaryDirectory() as tree:
        gather(Path(tree))
        sign(Path(tree), key, output)
    return output


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--key", type=Path, default=DEFAULT_KEY)
    print(f"Wrote {build(parser.parse_args().key, PROJECT / 'dist')}")
