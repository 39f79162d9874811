"""Finds out how a box is wired, for the wizard and `shutbox doctor`."""
