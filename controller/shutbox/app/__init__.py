"""Puts a box together from its parts, and runs it in a loop as a service."""
