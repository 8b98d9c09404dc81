"""What becomes of a pattern, and the proofs of it."""
