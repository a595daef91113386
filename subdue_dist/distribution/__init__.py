"""Gets a graph from its source onto the ranks: whole, in parts, or through stored shards."""
