"""The games. Neither knows of the other."""
