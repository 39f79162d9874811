"""Drivers for the real parts, and the decoding of pin levels into flips and presses."""
