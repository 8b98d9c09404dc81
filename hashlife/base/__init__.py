"""Plain values and plumbing, which know nothing of Life."""
