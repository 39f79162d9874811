"""The wizard that learns a box's wiring, at its first start and in `shutbox setup`."""
