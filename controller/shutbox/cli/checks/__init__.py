"""The checks that `shutbox doctor` runs."""
