"""Stand-ins for the hardware, placed beneath gpiozero, luma and the drivers."""
