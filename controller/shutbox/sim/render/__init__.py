"""Renders pictures of dice, for the simulated camera, the tests, and training the reader."""
