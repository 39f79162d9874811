"""The games that the box can referee. Each has its own package, and imports no other game."""
