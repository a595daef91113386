"""Edge lists, TU folders and relational tables."""
