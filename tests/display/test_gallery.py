import pytest
from PIL import Image

from scripts.pictures import gallery_of_upkeep
from scripts.pictures.gallery import DOCS, GALLERY, framed, picture
from shutbox.core.language import NAMES, speaking

SCREENS = {name: steps for screens in GALLERY.values() for name, (_, steps) in screens.items()}


@pytest.mark.parametrize("name", SCREENS)
def test_the_panel_matches_its_picture_in_the_docs(name, proofs):
    proofs.allow_long_names_in(SCREENS[name])
    with Image.open(DOCS / "screens" / f"{name}.png") as kept:
        same = picture(SCREENS[name]).tobytes() == kept.tobytes()
    assert same, f"{name} has changed. If that is meant, run `make pictures` and look at it."


@pytest.mark.parametrize("name", gallery_of_upkeep.screens())
def test_a_screen_of_upkeep_matches_its_picture_and_fits_in_every_language(name, proofs):
    with Image.open(DOCS / "screens" / f"{name}.png") as kept:
        assert framed(gallery_of_upkeep.screens()[name][1].frame()).tobytes() == kept.tobytes()
    for language in NAMES:
        with speaking(language):
            proofs.check(gallery_of_upkeep.screens()[name][1], language)
