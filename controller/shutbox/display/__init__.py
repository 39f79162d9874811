"""Draws everything on the OLED that is not a game's own: fonts, widgets, menus and screens."""
