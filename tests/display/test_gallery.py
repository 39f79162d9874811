import pytest
from PIL import Image

from scripts.gallery import DOCS, GALLERY, picture

SCREENS = {name: steps for screens in GALLERY.values() for name, (_, steps) in screens.items()}


@pytest.mark.parametrize("name", SCREENS)
def test_the_panel_matches_its_picture_in_the_docs(name, proofs):
    proofs.allow_long_names_in(SCREENS[name])
    with Image.open(DOCS / "screens" / f"{name}.png") as kept:
        same = picture(SCREENS[name]).tobytes() == kept.tobytes()
    assert same, f"{name} has changed. If that is meant, run `make pictures` and look at it."
