"""Inexact matching: instances that differ from their pattern, and edit distance."""
