"""The finders, which guess certificates.

A *certificate* is a claim about a pattern's future that the checker, in `proofs`, can verify. A
mistake here can lose a proof, but can't make a false one. docs/studies.md explains the words that
these files use, such as recurrence and zone.
"""
