"""Makes the kit's files for a builder's own box. It runs on Debian's Python, which has KiCad's `pcbnew`."""
