"""Rolls the dice for a box that has no real ones."""

from random import SystemRandom

from shutbox.rules.house import FACES, Roll


def throw(count: int) -> Roll:
    """Returns a roll. Each die is drawn separately from the operating system's random source."""
    return tuple(SystemRandom().choices(FACES, k=count))
