"""The game's logic, with no words for players. `referee.apply` obeys a command."""
