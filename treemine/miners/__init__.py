"""The searches for patterns, one family for each kind of match."""
