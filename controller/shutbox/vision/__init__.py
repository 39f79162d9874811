"""Reads dice from a camera's frames. OpenCV is loaded only when a camera or a picture is used."""

from importlib.util import find_spec

from shutbox.core.errors import UserError


def require_opencv() -> None:
    """Raises a `UserError` that says how to install OpenCV, if it is missing."""
    if find_spec("cv2") is None:
        cure = "On a Pi, run `sudo systemd/install.sh --camera`. Elsewhere, `pip install '.[camera]'`."
        raise UserError(f"Reading dice needs OpenCV. {cure}")
