"""Each of these benchmarks compares two things in one run, and prints a ratio."""
