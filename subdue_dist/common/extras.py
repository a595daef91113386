"""The libraries that are installed only with an extra."""

from importlib.util import find_spec

from subdue_dist.common.errors import SetupError


def require(module: str, extra: str, need: str, packages: str | None = None) -> None:
    """Refuse, naming the extra, if `module` is missing. `need` is like "drawing needs Graphviz".

    `packages` is what pip must install, if that is not the module's own name.
    """
    if find_spec(module) is None:
        raise SetupError(
            f'{need}, which is not installed. Run pip install ".[{extra}]" in a clone of '
            f"subdue-dist, or else pip install {packages or module}"
        )
