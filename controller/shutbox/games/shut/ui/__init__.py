"""Describes the game, lays that description out, and turns buttons into commands."""
