"""What reports and pages say about a top list."""

from collections.abc import Sized

from subdue_dist.common.pictures.labels import counted

RANKING = "by what each adds to those before it"


def top_heading(length: int, score: str) -> str:
    return f"Top {length:,}, by {score}, less what those before cover:"


def folded_lines(folded: Sized) -> list[str]:
    count = len(folded)
    return [f"Folded under it: {counted(count, 'pattern')} in the same places"] if count else []
