"""Shut the Box: its referee, its buttons and its screens."""
