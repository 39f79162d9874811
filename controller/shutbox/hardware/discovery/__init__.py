"""Finds out how a box is wired, for `shutbox setup` and `shutbox doctor`."""
