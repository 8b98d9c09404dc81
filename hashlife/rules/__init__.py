"""Rules as values: their spellings, and the circuits that the kernel runs."""
