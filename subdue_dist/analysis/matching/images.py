"""The minimum image support of given patterns, in a graph that the ranks may have divided."""

from collections.abc import Sequence

import numpy as np

from subdue_dist.common.mpi.job import Job
from subdue_dist.isomorphism.images.domains import LabelIndex, edges_of_types
from subdue_dist.isomorphism.images.support import Support, image_support
from subdue_dist.isomorphism.plan import contacts_of
from subdue_dist.model.part import Part, Piece
from subdue_dist.model.pattern import Pattern


def image_supports(job: Job, part: Part, patterns: Sequence[Pattern]) -> tuple[Support, ...]:
    """Collective. The master gathers the edges of the types in the patterns, and has the result."""
    catalogue, piece = part.catalogue, part.piece
    wanted = np.zeros(len(catalogue.vertices_per_type), bool)
    for pattern in patterns:
        for contacts in contacts_of(pattern, catalogue) or ():
            wanted[[half_type for _, half_type in contacts]] = True
    labels = piece.vertices.label[: piece.owned]
    counts = job.ranks.gather(np.bincount(labels, minlength=len(catalogue.labels) + 1))
    pieces = job.ranks.gather(edges_of_types(part, wanted))
    if not job.ranks.is_master:
        return ()
    index = LabelIndex(part.with_piece(Piece.merged(pieces)))
    # The last count is 0, for a label that the graph lacks.
    with_label = np.sum(counts, axis=0).tolist()
    return tuple(
        image_support(index, pattern, job.stop_reason)
        if pattern.edges
        else Support(with_label[catalogue.label_number(pattern.vertices[0])], True)
        for pattern in patterns
    )
