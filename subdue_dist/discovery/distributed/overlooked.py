"""Finds the edges that are common in the whole graph, but in none of its parts.

Where parts differ, each fills its beam with its own commonest edges. A substructure that is spread
thinly over all of them may be worth more than any of those, and no part would propose it.
"""

import numpy as np

from subdue_dist.common.mpi.ranks import Ranks
from subdue_dist.discovery.search.extend import extended, single_edge_keys, supply_of
from subdue_dist.model.part import Part
from subdue_dist.model.pattern import Pattern

_CLEARLY_RARER = 0.8
"""Parts that are alike differ by less than this, and need no second search."""


def overlooked_edges(ranks: Ranks, part: Part, beam: int) -> list[Pattern]:
    """Collective: the graph's `beam` commonest edge types that no part has among its own."""
    catalogue = part.catalogue
    overall = supply_of(catalogue, catalogue.vertices_per_type)
    own = supply_of(catalogue, np.diff(part.inverted_index[0]))
    leading = np.argsort(-overall, kind="stable")[:beam]
    least = _CLEARLY_RARER * np.sort(own)[-beam:].min(initial=np.iinfo(own.dtype).max)
    leads_here = own[leading] >= max(least, 1)
    overlooked = leading[~np.any(ranks.allgather(leads_here), axis=0)]
    keys = single_edge_keys(len(overall))[overlooked]
    return [extended(Pattern((), ()), key, catalogue) for key in keys.tolist()]
