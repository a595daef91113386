"""A listing of subtrees, from the options to its output."""
