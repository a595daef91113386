"""Classifiers whose tests are substructures."""
