"""A small program with the whole of the runtime's surface, and next to nothing to compile."""
