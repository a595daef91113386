"""A small program with the whole of the runtime's surface, and next to nothing to compile."""

import lazy_loader

SUMMARIES = {
    "count": "list the numbers of a range, as splittable tasks",
    "fail": "fail on one rank",
    "copy": "copy the input to the output",
    "add": "add numbers in a kernel",
}

__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submodules=SUMMARIES)
