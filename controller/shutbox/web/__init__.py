"""Pages that follow the box as it plays."""
