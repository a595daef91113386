"""SUBDUE's and gSpan's files, which have one record a line."""
