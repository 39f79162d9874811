"""Raw pin levels in; settled tiles, presses and holds out."""
