"""Keeps the records in SQLite: the fact log, the tables derived from it, queries, backups and repair."""
