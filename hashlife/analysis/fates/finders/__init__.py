"""Guesses at certificates. A mistake here can lose a proof, but can't make a false one."""
