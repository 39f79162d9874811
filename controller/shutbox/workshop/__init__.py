"""For the builder: learning how a box is wired, and finding what is wrong with it."""
