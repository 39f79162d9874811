"""What is not a game: menus, pickers, the idle screen and faults."""
