"""Cells on the plane as trees of shared nodes: geometry alone, with no rule and no time."""
