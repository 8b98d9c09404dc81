"""What a pattern is made of: still lifes, oscillators and spaceships."""
