"""How much is drawn. This module is light: the command line imports it to print its help."""

FORMATS = ("svg", "png", "dot")

CARDS = 100
"""The patterns that a search keeps for a page, unless it is asked for more."""
MOST_CARDS = 300
PANELS = 12
"""The patterns, examples or trees in a picture, unless it is asked for another number."""
MOST_PANELS = 60
MOST_NAMES = 10_000
"""The examples that a page names for one pattern."""
MOST_NODES = 150
MOST_LINKS = 300
"""In one diagram. More cannot be read, and Graphviz's time grows faster than their square."""
