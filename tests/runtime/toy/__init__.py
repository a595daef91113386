"""A small program with the runtime's whole surface and nothing to compile."""
