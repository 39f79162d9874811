"""Shut the Box. `play` holds its logic, `ui` its screens and buttons, and `game` joins the two."""
