"""Labels that stand for several, such as `nsubj/*`."""

import re
from collections.abc import Sequence
from fnmatch import translate

WILDCARD = "*"


def fitting(labels: Sequence[str], wanted: str, wildcard: str = WILDCARD) -> list[int]:
    """The indices of the labels that `wanted` stands for: only itself, if it is one of them."""
    if wanted in labels:
        return [labels.index(wanted)]
    if not wildcard or wildcard not in wanted:
        return []
    parts = (re.sub(r"[*?[]", r"[\g<0>]", part) for part in wanted.split(wildcard))
    fits = re.compile(translate("*".join(parts))).match
    return [index for index, label in enumerate(labels) if fits(label)]
