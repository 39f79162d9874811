"""Finds out how a box is wired, for the first start, `shutbox setup` and `shutbox doctor`."""
