"""Liar's Dice: the players keep real cups and dice, and the box referees."""
