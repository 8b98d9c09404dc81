"""Telling a pattern's objects apart, by one search over its distinct tiles."""
