"""One module for each command, imported on first use, beside the output that they share."""

import lazy_loader

SUMMARIES = {
    "mine": "find the frequent, closed or maximal subtrees",
    "summarize": "find a few different patterns that say what the data is made of",
    "anomalies": "find the places that nearly match a normal pattern, and say how they differ",
    "contrast": "find the subtrees that set classes of trees apart",
    "find": "list the occurrences of a given pattern",
    "stats": "measure sizes, depths and labels, and bound the number of induced subtrees",
    "draw": "draw trees, a pattern or a saved result as SVG, PNG or DOT",
    "convert": "write trees in another format",
    "compile": "compile everything now, so that no later run waits for it",
}

__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submodules=SUMMARIES)
