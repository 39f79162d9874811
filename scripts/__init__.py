"""Benchmarks, soaks and the makers of the docs' pictures. Run one with `python -m scripts.NAME`."""
