"""Conway's Game of Life on an unbounded plane, by HashLife."""
