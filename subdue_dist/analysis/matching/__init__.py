"""Given patterns: their instances, what they compress, and their edit distance."""
