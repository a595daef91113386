"""Molecules, which RDKit parses."""
