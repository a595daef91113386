"""Labels as a .g file spells them: an unquoted number stands for its value."""

import re
from decimal import Decimal

from subdue_dist.common.io.quotes import quoted, unquoted

# An exponent of three digits is beyond a double, and would spell out to a huge label.
_NUMBER = re.compile(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?0*[0-9]{1,2})?")
# C SUBDUE takes for a number whatever strtod does.
_NUMBER_IN_C = re.compile(r"[+-]?(\.?\d[\d.]*(e[+-]?\d+)?|0x.*|inf|infinity|nan(\(.*)?)", re.I)
_DIGITS_IN_A_DOUBLE = 15
_BARE = re.compile(r'(?!//|")[^\s%]+')


def read_label(token: str) -> str:
    if not _NUMBER.fullmatch(token):
        return unquoted(token)
    digits = f"{Decimal(token):f}"
    digits = digits.rstrip("0").rstrip(".") if "." in digits else digits
    return "0" if digits == "-0" else digits


def spell_label(label: str) -> str:
    """The label as one token on one line, quoted only if it has to be."""
    if _NUMBER_IN_C.fullmatch(label) and not _is_exact_number(label):
        return f'"{label}"'
    return spell_text(label)


def spell_text(label: str) -> str:
    """The same for gSpan files, where a number is text like any other."""
    if _BARE.fullmatch(label):
        return label
    return quoted(label).replace("\n", r"\n").replace("\r", r"\r")


def _is_exact_number(label: str) -> bool:
    short = sum(map(str.isdigit, label)) <= _DIGITS_IN_A_DOUBLE
    return short and bool(_NUMBER.fullmatch(label)) and read_label(label) == label
