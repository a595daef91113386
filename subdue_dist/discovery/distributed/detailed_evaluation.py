"""Evaluates finalists whose instances may have details, on parts that cut no example.

Each finalist is also tried with variables and as a chain, where the settings allow. The ranks add
up their counts before each choice, so all make the same one.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial, reduce
from operator import add
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct
from subdue_dist.discovery.distributed.evaluation import DistributedScorer, Finalist, MakeScorer
from subdue_dist.discovery.scoring.chains import ConnectingEdges
from subdue_dist.discovery.scoring.detailed import (
    DetailedScorer,
    cost_of_variables,
    none_if_absent,
)
from subdue_dist.discovery.scoring.measure import Evidence
from subdue_dist.discovery.scoring.variables import Attachment, Neighbours, with_vertex
from subdue_dist.model.description_length import GraphCounts
from subdue_dist.model.embeddings import Embeddings
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.settings import LARGEST_PATTERN, Settings
from subdue_dist.model.substructure import Substructure

_LINKS_TRIED = 3
_ATTACHMENTS_TRIED = 2


def detailed_scorer(settings: Settings) -> MakeScorer:
    if settings.threshold:
        from subdue_dist.discovery.scoring.inexact import InexactScorer

        return partial(InexactScorer, settings=settings)
    return partial(DetailedScorer, settings=settings)


class _Valued(NamedTuple):
    embeddings: Embeddings
    """This rank's."""
    value: float
    evidence: Evidence


class _Share(NamedTuple):
    """One rank's embeddings, in the input's terms."""

    embeddings: Embeddings
    ids: NDArray[Any]
    examples: NDArray[np.int32]


class DetailedEvaluator:
    """Every method is collective."""

    def __init__(self, scorer: DistributedScorer, most_steps: int | None = None) -> None:
        assert isinstance(scorer.local, DetailedScorer) and not scorer.is_cut
        self.scorer, self.given_up = scorer, 0
        self._most_steps = most_steps or scorer.finalist_steps
        self._local, self._settings = scorer.local, scorer.local.settings
        self._ranks, self._part = scorer.job.ranks, scorer.part

    def evaluate(self, pattern: Pattern) -> Iterator[Finalist]:
        plan = self._local.plan(pattern)
        if plan is None:
            return
        embeddings, complete, _ = self._local.find(plan, self._most_steps)
        if not all(self._ranks.allgather(complete)):
            if not self.scorer.job.agreed_stop():
                self.given_up += 1
                return
            embeddings = replace(embeddings, maximal=False)
        if not (plain := self._valued(self._local.in_order(embeddings))):
            self.given_up += 1
            return
        for form in (plain, *self._refinements(plain)):
            yield Finalist(plan, form.value, form.evidence, partial(self._collect, form))

    def _refinements(self, plain: _Valued) -> list[_Valued]:
        # Neither chains nor variables put a substructure in any more examples.
        if self.scorer.measure.counts_examples:
            return []
        forms = []
        if self._settings.variables and plain.embeddings.variant is None:
            forms += self._with_variables(plain)
        if self._settings.recursion:
            forms += [chain for form in (plain, *forms) for chain in self._best_chain(form)]
        return forms

    def _valued(self, embeddings: Embeddings) -> _Valued | None:
        shares = self._ranks.allgather(self._local.evidence(embeddings))
        if None in shares:
            return None
        label_count = len(self._part.catalogue.labels)
        listing = self._local.charge(*cost_of_variables(embeddings, label_count))
        evidence = reduce(add, shares, Evidence(self._part.examples[:0], (listing, GraphCounts())))
        value = self.scorer.measure.value(embeddings.priced_pattern, evidence, self.scorer.baseline)
        return _Valued(embeddings, value, evidence)

    def _summed(self, counts: Counter[Any]) -> Counter[Any]:
        return self._ranks.allreduce(+counts, add)

    def _best_chain(self, form: _Valued) -> list[_Valued]:
        if self.scorer.agreed_stop():
            return []
        connecting = ConnectingEdges.in_part(self._local, form.embeddings)
        links = self._summed(connecting.counts()).most_common(_LINKS_TRIED)
        return _best(self._valued(connecting.chained(link)) for link, _ in links)

    def _with_variables(self, plain: _Valued) -> list[_Valued]:
        """Add one vertex after another, for as long as each raises the value."""
        form, largest = plain, self._settings.maxsize or LARGEST_PATTERN
        while len(form.embeddings.pattern.vertices) < largest and not self.scorer.agreed_stop():
            embeddings, edges = form.embeddings, len(form.embeddings.pattern.edges)
            neighbours = Neighbours(self._local, embeddings)
            counts = self._summed(neighbours.counts())
            estimates = Counter({each: (n - 1) * (edges + len(each)) for each, n in counts.items()})
            grown = _best(
                self._valued(self._attached(embeddings, neighbours, attachment))
                for attachment, estimate in estimates.most_common(_ATTACHMENTS_TRIED)
                if estimate > 0
            )
            if not grown or grown[0].value <= form.value:
                break
            form = grown[0]
        return [] if form is plain else [form]

    def _attached(
        self, embeddings: Embeddings, neighbours: Neighbours, attachment: Attachment
    ) -> Embeddings:
        rows, vertices = neighbours.attach(attachment)
        label = self._part.piece.vertices.label[vertices]
        used = distinct(self._ranks.allgather_joined(distinct(label)))
        labels = tuple(self._part.catalogue.labels[each] for each in used.tolist())
        value = np.searchsorted(used, label)
        grown = with_vertex(embeddings.take(rows), attachment, vertices, labels, value)
        return self._local.in_order(grown)

    def _collect(self, form: _Valued) -> Substructure:
        own, local = self._part.piece.vertices, form.embeddings
        share = _Share(
            local.renumbered(own.position),
            own.id[local.members],
            own.example[local.anchors],
        )
        shares = self._ranks.gather(share)
        embeddings, ids, examples = _merged(shares) if len(shares) > 1 else share
        ids = none_if_absent(ids, embeddings.members)
        positive = self._part.catalogue.positive[examples]
        return Substructure(
            embeddings.pattern, form.value, ids, embeddings.members, examples, positive, embeddings
        )


def _merged(shares: list[_Share]) -> _Share:
    embeddings, ids, examples = zip(*shares, strict=True)
    example = np.concatenate(examples)
    # An example lies on one rank, which has put its instances in order.
    order = np.argsort(example, kind="stable")
    joined = Embeddings.joined(embeddings).take(order)
    width = joined.members.shape[1]
    padded = [np.pad(each, ((0, 0), (0, width - each.shape[1]))) for each in ids]
    return _Share(joined, np.concatenate(padded)[order], example[order])


def _best(forms: Iterable[_Valued | None]) -> list[_Valued]:
    return sorted(filter(None, forms), key=lambda each: -each.value)[:1]
