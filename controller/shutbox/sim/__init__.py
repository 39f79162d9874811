"""Simulates the hardware, with stand-ins placed beneath gpiozero, luma and the drivers."""
