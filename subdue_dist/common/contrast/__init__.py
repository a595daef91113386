"""`contrast`, for graphs and for trees: the patterns whose presence differs between classes."""
