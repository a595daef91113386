"""The exceptions and the warning, which both packages share."""

from subdue_dist.common.errors import InputError, MiningError, SetupError, UsageError
from subdue_dist.common.io.notes import InputWarning

__all__ = ["InputError", "InputWarning", "MiningError", "SetupError", "UsageError"]
