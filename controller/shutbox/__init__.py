"""A referee for a real wooden Shut the Box.

The public Python API is what `shutbox.rules` exports. Every other module is internal.
"""
