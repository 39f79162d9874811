"""Turns raw pin levels into settled tiles, presses and holds."""
