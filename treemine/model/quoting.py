"""How a label stands in one of CCTreeMiner's strings."""

import re

from subdue_dist.common.io.quotes import quoted

# Here and in the readers, `(?>(?:x)*)` stands for `(?:x)*+`, which is faulty before Python 3.11.5.
QUOTED = r'"(?>(?:[^"]++|"")*)"'
_NEEDS_QUOTES = re.compile(r'[,"\r\n\t]|\A\^?(\Z|\s)|\s\Z')


def quote_label(label: str) -> str:
    """Quote a label as CSV does, if it would otherwise read back as something else."""
    return quoted(label) if _NEEDS_QUOTES.search(label) else label
