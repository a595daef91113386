"""Many levels that each gain little, taken from one graph without a search or a rebuild.

This is lazy greedy selection (Minoux, 1978). Each edge type proposes a pattern. The proposal with
the highest estimate is made again on the vertices that are left, and if it still leads, it is
matched, valued exactly and compressed. The new vertices take part in the next sweep.
"""

from collections.abc import Callable, Iterator
from heapq import heapify, heappop, heappush

import numpy as np

from subdue_dist.discovery.hierarchy.length import Valued, WorkingLength
from subdue_dist.discovery.hierarchy.proposals import Proposer
from subdue_dist.discovery.hierarchy.working_graph import WorkingGraph
from subdue_dist.discovery.scoring.chains import ConnectingEdges
from subdue_dist.discovery.scoring.incremental import least_in_rows
from subdue_dist.discovery.search.extend import supply_of
from subdue_dist.isomorphism.match import Matcher
from subdue_dist.isomorphism.plan import plan_match
from subdue_dist.model.embeddings import Embeddings
from subdue_dist.model.measures import LENGTH_MEASURES
from subdue_dist.model.part import Part
from subdue_dist.model.result import Extent, Iteration
from subdue_dist.model.settings import Settings
from subdue_dist.model.substructure import Substructure

ENDED = "its substructure was the best left of those that were grown from each edge type"

_FALL = 0.5
"""Each sweep takes gains down to this share of the least that the one before it took."""
_SLACK = 0.5
"""An estimate may be too low by this many times the price of an edge."""


class Sweep:
    def __init__(
        self,
        working: WorkingGraph,
        settings: Settings,
        above: float,
        should_stop: Callable[[], object],
    ) -> None:
        """`above` is the last sweep's `least_gain`."""
        working.index_edges()
        self._working, self._settings, self._should_stop = working, settings, should_stop
        self._part = part = Part.whole(working.start)
        self._matcher = Matcher(part, should_stop)
        self._length = WorkingLength(working, LENGTH_MEASURES[str(settings.eval)])
        self._vertex_at = np.argsort(part.piece.vertices.position)
        prices = self._length.prices()
        self._proposer = Proposer(part, prices, settings)
        supply = supply_of(part.catalogue, part.catalogue.vertices_per_type)
        edge_types = np.flatnonzero(supply > 1)
        gains = self._proposer.gains(edge_types)
        least = _FALL * min(above, gains.max(initial=0))
        self.least_gain = least if least > prices.edge else 0.0
        self._least_estimate = self.least_gain or -_SLACK * prices.edge
        hopeful = gains > self._least_estimate
        self._queue = [*zip((-gains[hopeful]).tolist(), edge_types[hopeful].tolist(), strict=True)]
        heapify(self._queue)

    def levels(self) -> Iterator[tuple[Iteration, Valued]]:
        """The caller applies each to the working graph before it asks for the next."""
        queue, tried = self._queue, set()
        while queue and not self._should_stop():
            _, edge_type = heappop(queue)
            gain = float(self._proposer.gains(np.array([edge_type]))[0])
            if gain <= self._least_estimate:
                continue
            if queue and gain < -queue[0][0]:
                heappush(queue, (-gain, edge_type))
                continue
            proposal = self._proposer.proposal(edge_type)
            if not len(proposal) or (name := (proposal.pattern, proposal.variables)) in tried:
                continue
            tried.add(name)
            valued = self._valued(proposal)
            if valued and valued.value > 1 and valued.gain > _FALL * self.least_gain:
                yield self._iteration(valued), valued
                self._length.apply(valued)
                members = self._vertex_at[valued.change.embeddings.members.ravel()]
                self._proposer.exclude(members)
                self._matcher.exclude(members)
                heappush(queue, (-gain, edge_type))

    def _valued(self, embeddings: Embeddings) -> Valued | None:
        """As it is, or as a chain if that is better. None if it has too many matches."""
        if not embeddings.variables:
            plan = plan_match(embeddings.pattern, self._part.catalogue)
            assert plan is not None
            instances, complete, _ = self._matcher.disjoint(plan, self._matcher.most_steps)
            if not complete:
                return None
            embeddings = Embeddings(plan.pattern, instances)
        embeddings = embeddings.renumbered(self._part.piece.vertices.position)
        change = self._working.change(
            embeddings.take(np.argsort(least_in_rows(embeddings.members)))
        )
        forms = [change]
        if self._settings.recursion and len(change.contraction.connecting):
            connecting = ConnectingEdges(
                change.embeddings, change.before, change.contraction, self._part.catalogue
            )
            ((link, _),) = connecting.counts().most_common(1)
            forms.append(self._working.change(connecting.chained(link)))
        return max(map(self._length.valued, forms), key=lambda each: each.value)

    def _iteration(self, valued: Valued) -> Iteration:
        graph, embeddings = self._working.start, valued.change.embeddings
        members, counts, labels = embeddings.members, self._length.counts, self._length.label_count
        examples = graph.example_of(members[:, 0]).astype(np.int32)
        found = Substructure(
            embeddings.pattern,
            valued.value,
            graph.ids[members],
            members,
            examples,
            graph.positive[examples],
            embeddings if self._settings.extended else None,
        )
        return Iteration(
            substructures=(found,),
            positive=Extent(
                graph.example_count, counts.vertices, counts.edges, counts.bits(labels)
            ),
            negative=Extent(0, 0, 0, 0.0),
            label_count=labels,
            parts=1,
            ended=ENDED,
            break_even=1.0,
            classes=graph.classes,
        )
