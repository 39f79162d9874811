"""Defines the JSON lines that the box and the camera's process exchange. It needs no OpenCV."""

from msgspec import Struct

from shutbox.core.events import DiceRead, Health

CLIP_MS = 10_000


class Orders(Struct, frozen=True):
    """Tells the camera's process what the box wants of it."""

    dice_allowed: tuple[int, ...] = (2,)
    is_viewed: bool = False  # a host is looking at the live picture
    clip: str = ""  # the file to record a clip in


class View(Struct, frozen=True):
    """Holds the whole picture as a JPEG, with the tray's faces and any problems in English."""

    picture: bytes
    problems: list[str]
    faces: list[int]


class News(Struct, frozen=True, omit_defaults=True):
    """Reports what one frame has shown. An empty one says only that the camera is alive."""

    is_moving: bool = False
    read: DiceRead | None = None
    view: View | None = None
    finished_clip: str = ""
    pictures: Health | None = None  # This is the health of the folder for unsure pictures.
    is_dark: bool = False  # The picture has been dark for longer than an arm would cover the lens.
    trouble: str = ""  # why the camera cannot go on
