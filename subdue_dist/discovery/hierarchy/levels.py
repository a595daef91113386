"""Hierarchical discovery: search, compress by the best substructure, and search again.

The master keeps the whole graph, and spreads it over the ranks for each search. The many small
levels between two searches it takes alone, in sweeps.
"""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import Any, Self

from subdue_dist.common.errors import UsageError
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.results.result import Result
from subdue_dist.discovery.distributed.checkpoint import SearchCheckpoint
from subdue_dist.discovery.distributed.detailed_evaluation import DetailedEvaluator, detailed_scorer
from subdue_dist.discovery.distributed.evaluation import DistributedScorer, best_finalists
from subdue_dist.discovery.distributed.nomination import MOST_REFINED
from subdue_dist.discovery.distributed.protocol import run_iteration
from subdue_dist.discovery.hierarchy.compress import Compressor
from subdue_dist.discovery.scoring.measure import named_measure, with_measure
from subdue_dist.distribution.loading import load_input
from subdue_dist.distribution.partition import spread
from subdue_dist.formats import GraphSource, ReadOptions
from subdue_dist.formats.background import Background, Knowledge
from subdue_dist.isomorphism.match import UNLIMITED
from subdue_dist.model.derivation import Derivation
from subdue_dist.model.graph import Graph
from subdue_dist.model.measures import LENGTH_MEASURES, Mdl
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.result import Discovery, Iteration
from subdue_dist.model.settings import Settings

NOTHING_FOUND = "no substructure was found"
NO_GAIN = "no further substructure compresses the graph"
NO_EDGES = "graph fully compressed"
NOTHING_COVERED = "the best substructure covers no positive example"
ALL_COVERED = "all positive examples covered"

_FEW_ITERATIONS = 10
"""If no more are asked for, each has a search of its own."""
_FEW_EDGES = 1000
"""A graph with no more is quickly searched at every level."""
_LARGE_VALUE = 1.25
"""A search whose best is this many times the break-even is followed by another, not by sweeps."""
_LEAST_EDGES_TO_SPREAD = 250_000
"""Between sweeps, to partition a smaller graph again costs more time than it saves."""
_REFINED_IF_SWEPT = 4
"""A search tries fewer chains and variables, since the sweeps find those of small patterns."""


def run_hierarchy(
    job: Job,
    source: GraphSource | None,
    reading: ReadOptions,
    settings: Settings,
    background: Background,
) -> Discovery:
    with job.phase("reading"):
        loaded = load_input(job, source, reading)
        graph, knowledge = loaded.graph, background.shared(job, loaded.pattern_reading(reading))
        checkpoint = SearchCheckpoint(
            job, vars(settings) | knowledge.identity(), loaded.fingerprint
        )
        settings = job.ranks.broadcast(graph and with_measure(settings, graph.positive))
    hierarchy = _Hierarchy(job, graph, settings, checkpoint)
    names = loaded.example_names
    del loaded, graph
    return replace(hierarchy.build(knowledge), example_names=names)


@dataclass(frozen=True, eq=False)
class Description(Result):
    """A graph told as the substructures that compress it, and what they leave."""

    derivation: Derivation
    settings: Settings
    stopped: str | None
    """Why the run was cut short, if it was."""
    ended: str | None
    """Why there were no more iterations, if more were asked for."""
    example_names: tuple[str, ...] | None = None
    """The input's own name for each example, if it has them."""

    @classmethod
    def build(
        cls,
        job: Job,
        source: GraphSource | None,
        reading: ReadOptions,
        settings: Settings,
        background: Background,
    ) -> Self | None:
        """Collective. Only the master gets the result."""
        settings = replace(settings, eval=settings.eval or Mdl.name, compress=True)
        if settings.eval not in LENGTH_MEASURES:
            names = " or ".join(LENGTH_MEASURES)
            raise UsageError(f"a {cls.__name__.lower()} compresses, so eval must be {names}")
        found = run_hierarchy(job, source, reading, settings, background)
        if found.derivation is None:
            return None
        return cls(found.derivation, settings, found.stopped, found.ended, found.example_names)

    def _document(self, **fields: Any) -> dict[str, Any]:
        facts = {**self.header(), "settings": vars(self.settings)}
        return facts | fields | {"ended": self.ended, "derivation": self.derivation.to_fields()}


class _Hierarchy:
    """Only the master has the compressor. The methods that do not take it are collective."""

    def __init__(
        self, job: Job, graph: Graph | None, settings: Settings, checkpoint: SearchCheckpoint
    ) -> None:
        self._job, self._settings, self._checkpoint = job, settings, checkpoint
        self._compressor = Compressor(graph) if graph else None
        self._compresses = settings.eval in LENGTH_MEASURES
        """If not, an iteration removes the positive examples that it covers."""
        self._iterations: list[Iteration] = []
        self._sweeps: bool = job.ranks.broadcast(graph and self._may_sweep(graph))

    @property
    def _graph(self) -> Graph | None:
        return self._compressor.graph if self._compressor else None

    def build(self, knowledge: Knowledge) -> Discovery:
        job, settings = self._job, self._settings
        if settings.iterations == 1 and not (settings.compress or knowledge.predefined):
            return Discovery((self._search(knowledge.primers),), settings, job.stopped)
        ended = self._compress_repeatedly(knowledge)
        derivation = self._compressor.derivation() if self._compressor else None
        ended = None if job.share_stop() else ended
        return Discovery(tuple(self._iterations), settings, job.stopped, derivation, ended)

    def _compress_repeatedly(self, knowledge: Knowledge) -> str | None:
        """Returns why it ended, if that was before the last iteration that was asked for."""
        job, compressor = self._job, self._compressor
        for number, pattern in enumerate(knowledge.predefined, 1):
            self._compress_by(pattern, number)
            # A search of a graph that is only partly compressed must not reach the checkpoint.
            if job.agreed_stop():
                return None
        for searches in count(1):
            iteration = self._search(knowledge.primers)
            with job.phase("evaluating"):
                ended = self._descend(compressor, iteration) if compressor else None
                if compressor and not ended and self._is_time_to_sweep(searches):
                    ended = self._sweep(compressor)
                ended, done = job.ranks.broadcast((ended, self._is_done))
            if done:
                return None
            if ended or job.agreed_stop():
                break
        return ended

    @property
    def _is_done(self) -> bool:
        return 0 < self._settings.iterations == len(self._iterations)

    def _may_sweep(self, graph: Graph) -> bool:
        return (
            self._compresses
            and not 0 < self._settings.iterations <= _FEW_ITERATIONS
            and graph.edge_count > _FEW_EDGES
        )

    def _is_time_to_sweep(self, searches: int) -> bool:
        last = self._iterations[-1]
        is_small = last.substructures[0].value < _LARGE_VALUE * last.break_even
        return self._sweeps and is_small and searches > self._checkpoint.fixed_searches

    def _sweep(self, compressor: Compressor) -> str | None:
        """Sweep until that gains nothing. Only a search can tell that nothing is left to gain."""
        from subdue_dist.discovery.hierarchy.sweep import Sweep

        job, least_gain, misleading = self._job, float("inf"), set[Hashable]()
        while _has_positive_edges(compressor.graph):
            if self._is_done or job.stop_reason():
                return None
            levels, working = len(self._iterations), compressor.new_working_graph()
            sweep = Sweep(working, self._settings, least_gain, misleading, job.stop_reason)
            for iteration, valued in sweep.levels():
                found = compressor.in_input_terms(iteration.substructures[0])
                self._iterations.append(replace(iteration, substructures=(found,)))
                compressor.apply(found, valued.change)
                job.progress(f"iteration {len(self._iterations)}, value {found.value:.5f}")
                if self._is_done:
                    break
            if levels == len(self._iterations):
                return None
            least_gain = sweep.least_gain
        return NO_EDGES

    def _compress_by(self, pattern: Pattern, number: int) -> None:
        job, settings = self._job, replace(self._settings, recursion=False, variables=False)
        with job.phase("evaluating"):
            part = spread(job.ranks, self._graph, settings, may_cut=False)
            measure = named_measure(settings.eval if self._compresses else Mdl.name, part.catalogue)
            scorer = DistributedScorer(job, part, measure, detailed_scorer(settings))
            evaluator = DetailedEvaluator(scorer, UNLIMITED)
            found = [finalist.collect() for _, finalist in best_finalists(evaluator, [pattern], 1)]
            if self._compressor and found and len(found[0].ids):
                self._compressor.compress(self._compressor.in_input_terms(found[0]), number)
            elif not job.stopped:
                why = "overlaps itself too much" if evaluator.given_up else "has no instance"
                job.note(f"predefined substructure {number} {why}, and compresses nothing")

    def _search(self, primers: list[Pattern]) -> Iteration:
        job, settings = self._job, self._settings
        with job.phase("searching"):
            graph = self._graph
            spreading = job.ranks.broadcast(graph and self._with_parts(graph))
            part = spread(job.ranks, graph, spreading)
        uncut_part = partial(spread, job.ranks, graph, spreading, may_cut=False)
        refined = _REFINED_IF_SWEPT if self._sweeps else MOST_REFINED
        return run_iteration(job, part, settings, self._checkpoint, primers, uncut_part, refined)

    def _with_parts(self, graph: Graph) -> Settings:
        # The searches that a checkpoint without sweeps has saved were those of all its parts.
        is_free = self._sweeps and not (self._settings.parts or self._checkpoint.fixed_searches)
        is_small = graph.edge_count < _LEAST_EDGES_TO_SPREAD
        return replace(self._settings, parts=1) if is_free and is_small else self._settings

    def _descend(self, compressor: Compressor, iteration: Iteration) -> str | None:
        """Record the iteration and apply its best substructure. Returns why not to go on."""
        found = tuple(map(compressor.in_input_terms, iteration.substructures))
        useless = self._why_useless(iteration)
        if not useless or not self._iterations:
            self._iterations.append(replace(iteration, substructures=found))
        if useless:
            return useless
        if not self._compresses:
            compressor.remove_covered(found[0])
            return None if compressor.graph.positive.any() else ALL_COVERED
        compressor.compress(found[0])
        return None if _has_positive_edges(compressor.graph) else NO_EDGES

    def _why_useless(self, iteration: Iteration) -> str | None:
        if not iteration.substructures or not len(iteration.substructures[0].ids):
            return NOTHING_FOUND
        best, settings = iteration.substructures[0], self._settings
        if not self._compresses:
            return None if best.positive.any() else NOTHING_COVERED
        return None if settings.iterations or iteration.pays() else NO_GAIN


def _has_positive_edges(graph: Graph) -> bool:
    if graph.positive.all():
        return graph.edge_count > 0
    return bool(graph.positive[graph.example_of(graph.source)].any())
