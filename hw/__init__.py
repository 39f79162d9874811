"""The hardware designs, and the program that generates the boards."""
