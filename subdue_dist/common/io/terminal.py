"""Keeps the control characters of an input from the user's terminal."""


def printable(text: str) -> str:
    """With line breaks, escape codes and other invisible characters spelled out."""
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
