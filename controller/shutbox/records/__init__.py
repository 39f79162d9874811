"""What the box keeps, in SQLite. docs/records.md gives the format."""
