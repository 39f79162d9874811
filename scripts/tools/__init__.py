"""Tools that generate or check the project's other files, and a serial cable for tests."""
