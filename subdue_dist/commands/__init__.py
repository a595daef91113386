"""One module for each command, imported on first use, beside the output that they share."""

import lazy_loader

SUMMARIES = {
    "discover": "find the substructures that best compress a graph (the default)",
    "summarize": "find a few different patterns that say what the data is made of",
    "anomalies": "find the places that nearly match a normal pattern, and say how they differ",
    "cluster": "find a lattice of concepts that describes a graph (conceptual clustering)",
    "grammar": "learn a graph grammar, with recursive and variable productions",
    "learn": "learn a classifier whose tests are substructures, and cross-validate it",
    "classify": "apply a classifier to graphs, and say which substructures decided each",
    "find": "list the instances of a given pattern in a graph",
    "mdl": "measure how well a given pattern compresses a graph",
    "match": "find the fewest edits that turn one small graph into another",
    "frequent": "list every subgraph that occurs often enough, in many graphs or in one",
    "contrast": "find the subgraphs that set classes of examples apart",
    "partition": "split a graph into shards, so that each rank reads only its own",
    "draw": "draw a graph, a pattern or a saved result as SVG, PNG or DOT",
    "convert": "write a graph in another format",
    "compile": "compile everything now, so that no later run waits for it",
}

__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submodules=SUMMARIES)
