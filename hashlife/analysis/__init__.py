"""The studies: populations, objects, fates and surveys."""
