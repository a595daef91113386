"""Python's, NumPy's and pandas' values as labels."""

import json
import math
from typing import Any

import numpy as np


def is_absent(value: Any) -> bool:
    """pandas marks a gap with NaN, NA or NaT, by the type of the column."""
    if isinstance(value, float | np.floating):
        return math.isnan(value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def label_text(value: Any) -> str | None:
    """Equal collections give equal text, and long ones are spelled in full."""
    if type(value) is str:
        return value
    if is_absent(value):
        return None
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if isinstance(value, dict):
        value = {str(name): part for name, part in value.items()}
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False, sort_keys=True, default=str)
    return str(value)
