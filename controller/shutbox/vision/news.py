"""What the box and the camera's process say to each other, as lines of JSON. It needs no OpenCV."""

from msgspec import Struct

from shutbox.core.events import DiceRead, Health

CLIP_MS = 10_000


class Orders(Struct, frozen=True):
    """What the box wants of the camera."""

    dice_allowed: tuple[int, ...] = (2,)
    is_viewed: bool = False  # a host is looking at the live picture
    clip: str = ""  # the file to record a clip in


class View(Struct, frozen=True):
    """The whole picture as a JPEG, and what is wrong with the tray's part of it, in English."""

    picture: bytes
    problems: list[str]
    faces: list[int]


class News(Struct, frozen=True, omit_defaults=True):
    """What one frame has brought. With nothing in it, it says that the camera is alive."""

    is_moving: bool = False
    read: DiceRead | None = None
    view: View | None = None
    finished_clip: str = ""
    pictures: Health | None = None  # of the folder for unsure pictures
    is_dark: bool = False  # and has been for longer than an arm covers the lens
    trouble: str = ""  # why the camera cannot go on
