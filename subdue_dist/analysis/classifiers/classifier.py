"""A classifier: a decision tree, each of whose tests asks whether a graph holds a substructure,
or some number of instances of it.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

from subdue_dist.common.classes import SIGNS
from subdue_dist.common.errors import InputError
from subdue_dist.common.io.files import PathName, read_bytes
from subdue_dist.common.results.result import Result
from subdue_dist.formats.attributed.results import field_fault
from subdue_dist.formats.background import pattern_fault
from subdue_dist.formats.options import ReadOptions
from subdue_dist.model.graph import Graph
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.reading import Reading

FORMAT = 2
"""Format 1 has no reading."""
MOST_COUNTED = 32
"""The most instances that a test may ask for."""
POSITIVE, NEGATIVE = SIGNS


class Node(NamedTuple):
    """A test or a leaf of a decision tree."""

    label: str
    """The class that it predicts, if it is a leaf."""
    counts: tuple[int, ...] = ()
    """The training examples of each class that reach it."""
    test: Pattern | None = None
    present: int = 0
    """The index of the next node if the test is passed."""
    absent: int = 0
    """The index of the next node if it is not. Both come later in the list."""
    least: int = 1
    """The instances that the test asks for. They may overlap."""

    def to_fields(self) -> dict[str, Any]:
        fields = {"class": self.label, "counts": list(self.counts)}
        if self.test is None:
            return fields
        branches = {"present": self.present, "absent": self.absent}
        return fields | {"test": self.test.to_fields(), "least": self.least} | branches

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self:
        leaf = cls(fields["class"], tuple(fields["counts"]))
        if "test" not in fields:
            return leaf
        test = Pattern.from_fields(fields["test"])
        return cls(*leaf[:2], test, fields["present"], fields["absent"], fields["least"])


@dataclass(frozen=True)
class Classifier(Result):
    """A decision tree whose tests are substructures."""

    kind = "classifier"

    classes: tuple[str, ...]
    nodes: tuple[Node, ...]
    """The root comes first."""
    positive: str | None = None
    """The input's class that was made the positive one, if any was."""
    stopped: str | None = None
    """Why it was not grown to the end, if it was not."""
    reading: Reading = field(default_factory=Reading, hash=False)
    """How the training set was read, and so how the examples to classify are."""

    @cached_property
    def names(self) -> dict[int, str]:
        """A name for the substructure of each node that has a test."""
        tests = (index for index, node in enumerate(self.nodes) if node.test)
        return {index: f"SUB_{number}" for number, index in enumerate(tests, 1)}

    @property
    def substructures(self) -> dict[str, Pattern]:
        """The pattern of each test, by its name."""
        tests = ((name, self.nodes[index].test) for index, name in self.names.items())
        return {name: test for name, test in tests if test}

    @classmethod
    def any_of(cls, patterns: Sequence[Pattern]) -> Self:
        """C SUBDUE's classifier: positive is what holds any of these."""
        nodes = []
        for number, pattern in enumerate(patterns):
            nodes += [Node(NEGATIVE, (), pattern, 2 * number + 1, 2 * number + 2), Node(POSITIVE)]
        return cls(SIGNS, (*nodes, Node(NEGATIVE)))

    def probabilities(self, answers: Iterable[bool | None]) -> dict[str, float] | None:
        """Those of the leaf to which these answers lead."""
        node = self.nodes[0]
        for answer in answers:
            if answer is None:
                return None
            node = self.nodes[node.present if answer else node.absent]
        return self.shares(node)

    def shares(self, node: Node) -> dict[str, float] | None:
        """Each class's share of the training examples at a node, if there were any.

        One more example is shared out as the whole training set is, so that a small leaf is unsure.
        """
        root = self.nodes[0]
        if not any(root.counts):
            return None
        counts = zip(self.classes, node.counts, root.counts, strict=True)
        whole, here = sum(root.counts), sum(node.counts)
        return {name: (own + overall / whole) / (here + 1) for name, own, overall in counts}

    def actual_classes(self, graph: Graph) -> list[str] | None:
        """The examples' own classes, in this classifier's terms, if the input tells them."""
        if self.classes != SIGNS or set(graph.classes or ()) & set(SIGNS):
            return list(graph.classes) if graph.classes else None
        if graph.classes and self.positive is not None:
            return [SIGNS[name != self.positive] for name in graph.classes]
        # An example that is not marked counts as positive, so only a negative one shows marks.
        return None if graph.positive.all() else [SIGNS[not sign] for sign in graph.positive]

    def rows(self) -> list[dict[str, Any]]:
        """A row for each test, with the training examples that reach it."""
        return [
            {"name": self.names[index], **node.test.cells(), "least": node.least}
            | {f"class {name}": n for name, n in zip(self.classes, node.counts, strict=False)}
            for index, node in enumerate(self.nodes)
            if node.test
        ]

    def to_fields(self) -> dict[str, Any]:
        nodes = [node.to_fields() for node in self.nodes]
        facts = {"classes": list(self.classes), "positive": self.positive}
        return (
            self.header()
            | facts
            | {"format": FORMAT, "reading": self.reading.to_fields(), "nodes": nodes}
        )

    def save(self, path: PathName) -> None:
        """Write the file that `subdue learn --out` writes."""
        from subdue_dist.common.io.json_file import write_json

        write_json({"format": FORMAT, "kind": self.kind, "classifier": self.to_fields()}, path)

    @classmethod
    def load(cls, path: PathName) -> Self:
        """Read what `save` or `subdue learn --json` wrote."""
        return cls.parse(read_bytes(path), path)

    @classmethod
    def parse(cls, data: bytes, path: PathName) -> Self:
        try:
            document = json.loads(data)
            if document["format"] not in (1, FORMAT):
                raise ValueError(f"it has format {document['format']!r}, not 1 or {FORMAT}")
            fields = document["classifier"]
            nodes = tuple(map(Node.from_fields, fields["nodes"]))
            facts = (
                fields["positive"],
                fields["stopped"],
                Reading.from_fields(fields.get("reading", {})),
            )
            classifier = cls(tuple(fields["classes"]), nodes, *facts)
            classifier._check()
        except json.JSONDecodeError as error:
            raise InputError(f"not JSON: {error.msg}", path, error.lineno) from None
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise InputError(f"not a classifier from `subdue learn`: {cause}", path) from None
        return classifier

    def _check(self) -> None:
        if not all(isinstance(name, str) for name in (*self.classes, self.positive or "")):
            raise ValueError("a class is not text")
        following = []
        for index, node in enumerate(self.nodes):
            if node.label not in self.classes:
                raise ValueError(f"node {index} has an unknown class")
            is_whole = all(type(count) is int and count >= 0 for count in node.counts)
            if not is_whole or len(node.counts) != len(self.classes) * bool(self.nodes[0].counts):
                raise ValueError(f"node {index} must have a count for each class")
            if node.test is None:
                continue
            if fault := field_fault(node.test) or pattern_fault(node.test):
                raise ValueError(f"the test of node {index} {fault}")
            if type(node.least) is not int or not 1 <= node.least <= MOST_COUNTED:
                raise ValueError(f"node {index} must ask for 1 to {MOST_COUNTED} instances")
            branches = node.present, node.absent
            following += [each for each in branches if type(each) is int and each > index]
        count = len(self.nodes)
        if count != 2 * len(self.names) + 1 or sorted(following) != list(range(1, count)):
            raise ValueError("the nodes do not form a tree")


def as_trained(options: ReadOptions, reading: Reading, tests: Iterable[Pattern]) -> ReadOptions:
    """The options that read a graph as the training set of a classifier with these tests was."""
    labels = (
        label for test in tests for label in (*test.vertices, *(edge.label for edge in test.edges))
    )
    return options.like(reading, labels, "classified")
