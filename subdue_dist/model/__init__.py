"""The data types: graphs, patterns, parts, options and results."""
