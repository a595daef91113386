"""The kinds of result that `treemine` has, and what all their pages say about the forest."""

from dataclasses import replace
from typing import TYPE_CHECKING

from subdue_dist.common.results.kinds import Kinds
from subdue_dist.common.results.result import Fields
from treemine.report import kinds

if TYPE_CHECKING:
    from subdue_dist.common.pictures.report import Report
    from treemine.model.forest import Forest


def _describe_forest(report: "Report", document: Fields, forest: "Forest | None") -> "Report":
    if forest is None:
        return report
    sizes = {"Trees": forest.n_trees, "Nodes": forest.n_nodes, "Labels": len(forest.labels)}
    facts = {name: f"{count:,}" for name, count in sizes.items()}
    return replace(report, facts={**facts, **report.facts})


KINDS = Kinds(kinds, _describe_forest)
