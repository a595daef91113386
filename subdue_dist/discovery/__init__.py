"""SUBDUE: the substructures that best compress a graph."""
