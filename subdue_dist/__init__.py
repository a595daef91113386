"""Discovery of the substructures that best compress a graph, and the learning built on it.

Names are imported on first use, so that the command line starts without Numba.
"""

import lazy_loader

from subdue_dist.common.notebook import SVG_MAKERS

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _notebook_svg(subject: object) -> str:
    from subdue_dist.api.drawing import DRAWING

    return DRAWING.svg(subject)


SVG_MAKERS[__name__] = _notebook_svg
