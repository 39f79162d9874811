"""Keeps the roster of named players, and their cups and seasons."""
