"""Scripts that draw the pictures in docs/ and hw/."""
