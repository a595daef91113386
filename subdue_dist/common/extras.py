"""The libraries that are installed only with an extra."""

from importlib.util import find_spec

from subdue_dist.common.errors import SetupError


def require(module: str, extra: str, need: str) -> None:
    """Refuse, naming the extra, if `module` is missing. `need` is like "drawing needs Graphviz"."""
    if find_spec(module) is None:
        raise SetupError(
            f'{need}, which is not installed. Run pip install ".[{extra}]" '
            f'in your clone, or pip install "subdue-dist[{extra}] @ URL" with the path of the '
            "wheel or the git URL that you installed from"
        )
