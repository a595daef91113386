"""Formats whose vertices and edges carry attributes."""
