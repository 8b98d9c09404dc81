"""What becomes of a pattern.

The work is split so that little of it has to be trusted. The modules in `finders/` guess, by any
cheap means, and may be wrong. A guess is called a certificate. The modules in `proofs/` are the
checker, which accepts or rejects a certificate by jumps and set operations alone. `inquiry` decides
when to ask each finder, and `conclusions` turns an accepted certificate into a `Fate`.
docs/studies.md gives the argument.
"""
