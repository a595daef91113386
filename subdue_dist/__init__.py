"""Discovery of the substructures that best compress a graph, and the learning built on it.

Names are imported on first use, so that the command line starts without Numba.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
