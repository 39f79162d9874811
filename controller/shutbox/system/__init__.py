"""The system helper does as root what the game's sandbox forbids. This package also holds its client."""
