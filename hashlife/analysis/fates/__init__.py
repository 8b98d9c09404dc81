"""What becomes of a pattern.

`finders/` guess, by any cheap means, and may be wrong. `proofs/` is the checker, which accepts or
rejects each guess by jumps and tree algebra alone. `inquiry` runs the two in turn, and reads the
`Fate` off what the checker accepted. docs/studies.md gives the argument.
"""
