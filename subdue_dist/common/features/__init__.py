"""Patterns as features: choosing them, and the matrix of their counts."""
