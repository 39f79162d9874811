"""Builds the flashable image and its signed updates."""
