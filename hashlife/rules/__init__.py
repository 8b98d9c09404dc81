"""Rules as values: their families and spellings, rule files, and bounded grids. No cells here."""
