"""A driver for each real part."""
