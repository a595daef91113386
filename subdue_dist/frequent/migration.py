"""Resuming from a journal of the first release, whose lines do not name their examples."""

import json
import re
from collections.abc import Sequence

import numpy as np

from subdue_dist.common.jit.string_table import utf8
from subdue_dist.common.mining.collectors import entry_of
from subdue_dist.common.mining.output import json_text
from subdue_dist.common.mpi.tasks import SliceResult
from subdue_dist.formats.text.spelling import spell_text
from subdue_dist.frequent.query import Style
from subdue_dist.frequent.result import FrequentSubgraph


def upgraded(piece: SliceResult, style: Style | None, names: Sequence[str] | None) -> SliceResult:
    counts, candidates = piece.summary
    sizes = {edges: count for edges, count in enumerate(counts.tolist()) if count}
    top = [
        entry_of(-negated_score, np.ravel(steps), (np.array(steps, np.int32), examples))
        for negated_score, steps, examples in candidates
    ]
    output = _with_names(piece.output, style, names) if names else piece.output
    return SliceResult(output, {"sizes": sizes, "top": top})


def _with_names(lines: bytes, style: Style | None, names: Sequence[str]) -> bytes:
    def in_gspan(examples: re.Match[bytes]) -> bytes:
        return utf8(" ".join(spell_text(names[int(at)]) for at in examples[0].split()))

    def in_json(line: bytes) -> bytes:
        fields = json.loads(line)
        fields["example_names"] = [names[at] for at in fields["examples"]]
        return utf8(json_text(FrequentSubgraph.from_fields(fields).to_fields()) + "\n")

    if style == "gspan":
        return re.sub(rb"(?<=\nx: )[0-9 ]+(?=\n\n)", in_gspan, lines)
    return b"".join(map(in_json, lines.splitlines()))
