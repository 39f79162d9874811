"""Type and widgets for a 128x64 picture."""
