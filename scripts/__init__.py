"""These scripts are for developing shutbox. Run one with `python -m scripts.GROUP.NAME`."""
