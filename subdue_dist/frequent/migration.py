"""Resuming from a journal of the first release, whose lines lack names and counts."""

import json
import re
from collections.abc import Sequence

import numpy as np

from subdue_dist.common.classes import Classes
from subdue_dist.common.jit.string_table import utf8
from subdue_dist.common.mining.collectors import entry_of
from subdue_dist.common.mining.output import json_text
from subdue_dist.common.mpi.tasks import SliceResult
from subdue_dist.formats.text.spelling import spell_text
from subdue_dist.frequent.query import Style
from subdue_dist.frequent.result import FrequentSubgraph


def upgraded(
    piece: SliceResult,
    style: Style | None,
    names: Sequence[str] | None,
    classes: Classes | None = None,
) -> SliceResult:
    counts, candidates = piece.summary
    sizes = {edges: count for edges, count in enumerate(counts.tolist()) if count}
    top = [
        entry_of(-negated_score, np.ravel(steps), (np.array(steps, np.int32), examples))
        for negated_score, steps, examples in candidates
    ]
    output = piece.output
    if style == "gspan" and names:
        output = _gspan_with_names(output, names)
    elif style == "jsonl" and (names or classes):
        output = b"".join(_json_line(line, names, classes) for line in output.splitlines())
    return SliceResult(output, {"sizes": sizes, "top": top})


def _gspan_with_names(records: bytes, names: Sequence[str]) -> bytes:
    def named(examples: re.Match[bytes]) -> bytes:
        return utf8(" ".join(spell_text(names[int(at)]) for at in examples[0].split()))

    return re.sub(rb"(?<=\nx: )[0-9 ]+(?=\n\n)", named, records)


def _json_line(line: bytes, names: Sequence[str] | None, classes: Classes | None) -> bytes:
    fields = json.loads(line)
    fields["example_names"] = [names[at] for at in fields["examples"]] if names else ()
    fields["counts"] = classes and classes.counts(fields["examples"])
    return utf8(json_text(FrequentSubgraph.from_fields(fields).to_fields()) + "\n")
