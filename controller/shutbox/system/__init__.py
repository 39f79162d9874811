"""The system helper, which does as root the few things that the game's sandbox forbids, and its client."""
