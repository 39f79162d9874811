"""What the records keep: a class for each thing that can happen.

A fact's kind and fields are stored, and printed by `history`, so a released one never changes.
A fact refers to players by their ids.
"""
