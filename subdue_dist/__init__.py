"""Discovery of the substructures that best compress a graph."""
