"""The rules of the game, on the standard library alone. `__all__` is the public API."""

from shutbox.rules.house import Rules, RulesError
from shutbox.rules.solver import Solver

__all__ = ["Rules", "RulesError", "Solver"]
