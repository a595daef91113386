"""Evaluates finalists whose instances may have details, on parts that cut no example.

Each finalist is also tried with variables and as a chain, where the settings allow. The ranks add
up their counts before each choice, so all make the same one.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial, reduce
from operator import add
from typing import Any

import numpy as np

from subdue_dist.common.arrays import distinct
from subdue_dist.common.mpi.job import Job
from subdue_dist.discovery.distributed.protocol import Finalist, MakeScorer, Search
from subdue_dist.discovery.scoring.chains import Joints
from subdue_dist.discovery.scoring.counts import Tally, lg
from subdue_dist.discovery.scoring.detailed import DetailedScorer
from subdue_dist.discovery.scoring.measure import Evidence, Measure
from subdue_dist.discovery.scoring.variables import Attachment, Neighbours, with_vertex
from subdue_dist.model.embeddings import Copies
from subdue_dist.model.part import Part
from subdue_dist.model.pattern import Edge, Pattern
from subdue_dist.model.settings import LARGEST_PATTERN, Settings
from subdue_dist.model.substructure import Substructure

_LINKS_TRIED = 3
_ATTACHMENTS_TRIED = 2


def detailed_scorer(settings: Settings) -> MakeScorer:
    if settings.threshold:
        from subdue_dist.discovery.scoring.inexact import InexactScorer

        return partial(InexactScorer, settings=settings)
    return partial(DetailedScorer, settings=settings)


class Judge(Search):
    """Every method is collective."""

    _scorer: DetailedScorer

    def __init__(self, job: Job, part: Part, measure: Measure, settings: Settings) -> None:
        super().__init__(job, part, measure, detailed_scorer(settings))
        self._settings = settings

    def _evaluate(self, pattern: Pattern) -> Iterator[Finalist]:
        scorer = self._scorer
        plan = scorer.plan(pattern)
        if plan is None:
            return
        copies, complete, _ = scorer.find(plan, self.most_steps)
        if not all(self._ranks.allgather(complete)):
            if not self._job.agreed_stop():
                self.given_up += 1
                return
            copies = replace(copies, maximal=False)
        copies = scorer.in_order(copies)
        if not (plain := self._valued(copies)):
            self.given_up += 1
            return
        yield plain
        # Neither chains nor variables put a substructure in any more examples.
        if scorer.measure.counts_examples:
            return
        forms = [plain]
        if self._settings.variables and copies.variant is None:
            forms += list(self._with_variables(plain))[-1:]
        yield from forms[1:]
        if self._settings.recursion:
            for form in forms:
                yield from self._best_chain(form)

    def _valued(self, copies: Copies) -> Finalist | None:
        scorer, pattern = self._scorer, copies.pattern
        shares = self._ranks.allgather(scorer.weigh(copies))
        if None in shares:
            return None
        labels = sum(len(variable.labels) for variable in copies.variables)
        listing = scorer.charge(labels * lg(len(self._part.catalogue.labels)), labels)
        evidence = reduce(add, shares, Evidence(self._part.examples[:0], (listing, Tally())))
        if copies.link is not None:
            pattern = Pattern(pattern.vertices, (*pattern.edges, Edge(0, 0, copies.link, True)))
        value = scorer.measure.value(pattern, evidence, self.baseline)
        return Finalist(copies.pattern, value, copies.members, [], evidence, copies)

    def _summed(self, counts: Counter[Any]) -> Counter[Any]:
        return sum(self._ranks.allgather(counts), Counter())

    def _best_chain(self, finalist: Finalist) -> list[Finalist]:
        assert finalist.copies is not None
        joints = Joints(self._scorer, finalist.copies)
        links = self._summed(joints.counts()).most_common(_LINKS_TRIED)
        return _best(self._valued(joints.chained(link)) for link, _ in links)

    def _with_variables(self, finalist: Finalist) -> Iterator[Finalist]:
        """Add one vertex after another, for as long as each raises the value."""
        while len(finalist.pattern.vertices) < (self._settings.maxsize or LARGEST_PATTERN):
            assert finalist.copies is not None
            copies, edges = finalist.copies, len(finalist.pattern.edges)
            neighbours = Neighbours(self._scorer, copies)
            counts = self._summed(neighbours.counts())
            promise = Counter({each: (n - 1) * (edges + len(each)) for each, n in counts.items()})
            grown = _best(
                self._valued(self._attached(copies, neighbours, attachment))
                for attachment, _ in (+promise).most_common(_ATTACHMENTS_TRIED)
            )
            if not grown or grown[0].value <= finalist.value:
                return
            finalist = grown[0]
            yield finalist

    def _attached(self, copies: Copies, neighbours: Neighbours, attachment: Attachment) -> Copies:
        rows, vertices = neighbours.attach(attachment)
        label = self._part.piece.vertices.label[vertices]
        used = distinct(np.concatenate(self._ranks.allgather(distinct(label))))
        labels = tuple(self._part.catalogue.labels[each] for each in used.tolist())
        value = np.searchsorted(used, label)
        grown = with_vertex(copies.take(rows), attachment, vertices, labels, value)
        return self._scorer.in_order(grown)

    def _collect(self, finalist: Finalist) -> Substructure:
        assert finalist.copies is not None
        own, local = self._part.piece.vertices, finalist.copies
        share = local.renumbered(own.position), own.id[local.members], own.example[local.anchors]
        shares, id_shares, example_shares = zip(
            *(self._ranks.gather(share) or [share]), strict=True
        )
        examples = np.concatenate(example_shares)
        # An example lies on one rank, which has put its instances in order.
        order = np.argsort(examples, kind="stable")
        copies, examples = Copies.joined(shares).take(order), examples[order]
        width = copies.members.shape[1]
        padded = [np.pad(ids, ((0, 0), (0, width - ids.shape[1]))) for ids in id_shares]
        ids = np.concatenate(padded)[order]
        if (absent := copies.members < 0).any():
            ids = ids.astype(object)
            ids[absent] = None
        positive = self._part.catalogue.positive[examples]
        return Substructure(
            copies.pattern, finalist.value, ids, copies.members, examples, positive, copies
        )


def _best(finalists: Iterable[Finalist | None]) -> list[Finalist]:
    return sorted(filter(None, finalists), key=lambda each: -each.value)[:1]
