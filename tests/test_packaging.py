import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parent.parent


def test_the_wheel_holds_everything_and_runs_outside_the_checkout(tmp_path):
    with zipfile.ZipFile(next(WheelBuilder(str(ROOT)).build(directory=str(tmp_path)))) as wheel:
        wheel.extractall(tmp_path / "site")
        packed = set(wheel.namelist())
    source = ROOT / "controller"
    files = [path for path in source.rglob("*") if path.is_file() and path.suffix != ".pyc"]
    assert {str(path.relative_to(source)) for path in files} <= packed
    code = "import shutbox.cli; print(shutbox.__file__); shutbox.cli.main()"
    path = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    output = subprocess.check_output([sys.executable, "-c", code, "demo"], cwd=tmp_path, env=path, text=True)
    assert output.startswith(str(tmp_path / "site"))
    assert "Sam wins!" in output


def test_the_rules_need_only_the_standard_library():
    code = "import shutbox.rules"
    subprocess.run([sys.executable, "-S", "-c", code], cwd=ROOT / "controller", check=True)
