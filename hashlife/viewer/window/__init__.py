"""The window to play in."""
