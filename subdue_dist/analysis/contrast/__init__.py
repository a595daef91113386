"""`subdue contrast`: subgraphs as the patterns of `common/contrast/`."""
