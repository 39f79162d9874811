"""Long runs that kill the box, damage its records and watch its memory. `make soak` runs them."""
