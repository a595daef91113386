"""Many levels that each gain little, taken from one graph without a search or a rebuild.

This is lazy greedy selection (Minoux, 1978). Each edge type proposes a pattern. The proposal with
the highest estimate is made again on the vertices that are left, and if it still leads, it is
matched, valued exactly and compressed. The new vertices take part in the next sweep.
"""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from heapq import heapify, heappop, heappush
from typing import cast

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct
from subdue_dist.discovery.distributed.detailed_evaluation import detailed_scorer
from subdue_dist.discovery.hierarchy.length import Valued, WorkingLength
from subdue_dist.discovery.hierarchy.proposals import Proposer
from subdue_dist.discovery.hierarchy.working_graph import WorkingGraph
from subdue_dist.discovery.scoring.chains import ConnectingEdges
from subdue_dist.discovery.scoring.detailed import DetailedScorer, none_if_absent
from subdue_dist.discovery.scoring.measure import named_measure
from subdue_dist.discovery.search.extend import supply_of
from subdue_dist.isomorphism.plan import Plan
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
_MOST_SHARING = 4
"""A proposal is not valued if overlap multiplies its instances, or their edges, by more."""


class Sweep:
    def __init__(
        self,
        working: WorkingGraph,
        settings: Settings,
        above: float,
        misleading: set[Hashable],
        should_stop: Callable[[], object],
    ) -> None:
        """`above` is the last sweep's `least_gain`.

        `misleading` collects the edge types whose proposals promised a gain and had none. They
        are passed over.
        """
        working.index_edges()
        self._working, self._settings, self._should_stop = working, settings, should_stop
        self._part = part = Part.whole(working.start)
        measure = named_measure(settings.eval, part.catalogue)
        self._scorer = cast(DetailedScorer, detailed_scorer(settings)(part, measure, should_stop))
        self._length = WorkingLength(working, LENGTH_MEASURES[str(settings.eval)])
        self._vertex_at = np.argsort(part.piece.vertices.position)
        self._example_counts = np.bincount(measure.classes, minlength=2).tolist()
        self._degrees = part.piece.adjacency.degrees
        self._prices = self._length.prices()
        self._proposer = Proposer(part, self._prices, settings)
        self._misleading = misleading
        self._gain_of: dict[Hashable, float] = {}
        """For each proposal that was valued. One that was taken has nothing more to gain."""
        self.least_gain = above

    @property
    def _is_unchanged(self) -> bool:
        return self._working.size == self._working.start.vertex_count

    def levels(self) -> Iterator[tuple[Iteration, Valued]]:
        """The caller applies each to the working graph before it asks for the next.

        There are none only if no proposal gains anything.
        """
        catalogue = self._part.catalogue
        edge_types = np.flatnonzero(supply_of(catalogue, catalogue.vertices_per_type) > 1)
        if self._misleading:
            names = map(self._name_of, edge_types.tolist())
            edge_types = edge_types[~np.fromiter(map(self._misleading.__contains__, names), bool)]
        gains = self._proposer.gains(edge_types)
        while True:
            least = _FALL * min(self.least_gain, gains.max(initial=0))
            self.least_gain = least if least > self._prices.edge else 0.0
            yield from self._levels_from(edge_types, gains)
            if not (self.least_gain and self._is_unchanged):
                return

    def _levels_from(
        self, edge_types: NDArray[np.intp], gains: NDArray[np.float64]
    ) -> Iterator[tuple[Iteration, Valued]]:
        least_estimate = self.least_gain or -_SLACK * self._prices.edge
        hopeful = gains > least_estimate
        queue = [*zip((-gains[hopeful]).tolist(), edge_types[hopeful].tolist(), strict=True)]
        heapify(queue)
        while queue and not self._should_stop():
            _, edge_type = heappop(queue)
            gain = float(self._proposer.gains(np.array([edge_type]))[0])
            if gain <= least_estimate:
                continue
            if queue and gain < -queue[0][0]:
                heappush(queue, (-gain, edge_type))
                continue
            proposal, enough = self._proposer.proposal(edge_type), _FALL * self.least_gain
            name, valued = (proposal.pattern, proposal.variables), None
            if len(proposal) and self._gain_of.get(name, np.inf) > enough:
                valued = self._valued(proposal)
                self._gain_of[name] = valued.gain if valued else -np.inf
            is_promising, is_a_loss = gain > self._prices.edge, self._gain_of.get(name, 0) < 0
            if is_promising and is_a_loss:
                self._misleading.add(self._name_of(edge_type))
            if valued and valued.gain > enough:
                yield self._iteration(valued), valued
                self._gain_of[name] = 0.0
                self._length.apply(valued)
                members = self._vertex_at[valued.change.members]
                self._proposer.exclude(members)
                self._scorer.exclude(members)
                heappush(queue, (-gain, edge_type))

    def _name_of(self, edge_type: int) -> Hashable:
        """Unlike its number, this is the same in every sweep."""
        catalogue = self._part.catalogue
        *labels, directed, loop = catalogue.edge_types[edge_type].tolist()
        return *map(catalogue.labels.__getitem__, labels), directed, loop

    def _valued(self, proposal: Embeddings) -> Valued | None:
        """As it is, or as a chain if that is better. None if it has too many matches."""
        embeddings = proposal if proposal.variables else self._matched(proposal)
        if embeddings is None:
            return None
        embeddings = self._scorer.in_order(embeddings)
        change = self._working.change(embeddings.renumbered(self._part.piece.vertices.position))
        forms = [change]
        if self._settings.recursion and len(change.contraction.connecting):
            connecting = ConnectingEdges(
                change.embeddings, change.before, change.contraction, self._part.catalogue
            )
            ((link, _),) = connecting.counts().most_common(1)
            forms.append(self._working.change(connecting.chained(link)))
        return max(map(self._length.valued, forms), key=lambda each: each.value)

    def _matched(self, proposal: Embeddings) -> Embeddings | None:
        scorer, pattern = self._scorer, proposal.pattern
        plan = scorer.plan(pattern)
        assert plan is not None
        if self._settings.overlap and self._overlaps_too_much(plan, len(proposal)):
            return None
        embeddings, complete, _ = scorer.find(plan, scorer.matcher.most_steps)
        if not (complete and len(embeddings)):
            return None
        # An edit could let one of this sweep's new vertices into an instance.
        if not self._is_unchanged and self._settings.threshold * pattern.size >= 1:
            return replace(embeddings, maximal=False)
        return embeddings

    def _overlaps_too_much(self, plan: Plan, disjoint: int) -> bool:
        """Each further instance at a vertex repeats that vertex's edges."""
        matcher, room = self._scorer.matcher, _MOST_SHARING * disjoint
        rows, complete, _ = matcher.overlapping(
            plan, matcher.roots(plan), most_instances=room, most_steps=matcher.most_steps
        )
        edges = self._degrees[distinct(rows.ravel())].sum()
        return not complete or self._degrees[rows].sum() > _MOST_SHARING * edges

    def _iteration(self, valued: Valued) -> Iteration:
        graph, embeddings = self._working.start, valued.change.embeddings
        members, labels = embeddings.members, self._length.label_count
        examples = self._working.example[embeddings.anchors]
        found = Substructure(
            embeddings.pattern,
            valued.value,
            none_if_absent(graph.ids[members], members),
            members,
            examples,
            graph.positive[examples],
            embeddings if self._settings.extended else None,
        )
        positive, negative = (
            Extent(examples, counts.vertices, counts.edges, counts.bits(labels))
            for examples, counts in zip(self._example_counts, self._length.counts, strict=True)
        )
        return Iteration(
            substructures=(found,),
            positive=positive,
            negative=negative,
            label_count=labels,
            parts=1,
            ended=ENDED,
            break_even=self._length.break_even,
            classes=graph.classes,
        )
