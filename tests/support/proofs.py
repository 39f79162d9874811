"""Checks that the words on each screen fit the panel in every language."""

import re
from copy import copy
from itertools import combinations

from PIL import ImageChops

from shutbox.app.box import Box
from shutbox.app.presenting import with_warning
from shutbox.core.language import NAMES, speaking
from shutbox.display.canvas import WIDTH, Canvas
from shutbox.display.menu import Menu

LONG_NAME = re.compile(r"[\"']([^\"',]{9,})[\"'](?=[,\]])")


class WordByWord(Canvas):
    """Draws each piece of text on an image of its own, and notes its left and right edges."""

    def __init__(self):
        super().__init__()
        self.stamps = []

    def stamp(self, text, font, x, top, ink=255):
        (alone := Canvas()).stamp(text, font, x, top)
        inked = font.stamp(text).getbbox()
        self.stamps.append((text, alone.image, *((x + inked[0], x + inked[2]) if inked else (0, 0))))

    def clear(self, top, bottom):
        for _, image, *_ in self.stamps:
            image.paste(0, (0, top, WIDTH, bottom))


class Proofs:
    """Whenever a box shows a new view, this draws the same moment in each language and checks the words.

    It finds words that are cut, off the panel, or on top of other words. A view that has passed is not drawn
    again, in this test or a later one.
    """

    passed = set()  # noqa: RUF012

    def __init__(self, monkeypatch):
        self.faults, self._long_names = set(), []
        present = Box._present

        def presenting(box):
            before = box.view
            present(box)
            if box.view != before:
                for language in NAMES:
                    self._check_the_box(box, box.context().now, language)

        monkeypatch.setattr(Box, "_present", presenting)

    def allow_long_names_in(self, script):
        """A long name may be shortened, and nothing else may."""
        self._long_names = LONG_NAME.findall(script)

    def check(self, view, language):
        if (key := (language, repr(view))) in self.passed:
            return
        with speaking(language):
            faults = {f"{language}, {fault}" for fault in self._faults_in(view)}
        self.faults |= faults
        if not (faults or self._long_names):
            self.passed.add(key)

    def walk(self, activity, now, language, depth):
        """Checks each page of an activity, and of those that its lines open. It obeys no command."""
        with speaking(language):
            for view in (activity.view(now), *getattr(activity, "_pages", ())):
                self.check(view, language)
            menu = copy(activity)
            for place, item in enumerate(items := menu._listed() if depth and isinstance(menu, Menu) else []):
                menu._point_at(items, place)
                self.check(menu.view(now), language)
                for effect in item.choose():
                    if hasattr(effect, "activity"):
                        self.walk(effect.activity, now, language, depth - 1)

    def _check_the_box(self, box, now, language):
        with speaking(language):
            top = box.top
            self.check(with_warning(box.context(), top.view(now)), language)
            if type(top) is Menu:  # a list gets its words as it opens, so open it in this language
                items = top._listed()
                for effect in items[top._place_in(items)].choose():
                    if hasattr(effect, "activity"):
                        self.walk(effect.activity, now, language, 0)

    def _faults_in(self, view):
        view.draw(canvas := WordByWord())
        for text, _, left, right in canvas.stamps:
            if ("…" in text and not self._is_a_cut_name(text)) or not 0 <= left <= right <= WIDTH:
                yield f"cut: {text}"
        for (one, ink, *_), (other, other_ink, *_) in combinations(canvas.stamps, 2):
            if ImageChops.logical_and(ink, other_ink).getbbox():
                yield f"overlap: {one} / {other}"

    def _is_a_cut_name(self, text):
        return any(
            f"{name[:kept].rstrip()}…" in text for name in self._long_names for kept in range(1, len(name))
        )
