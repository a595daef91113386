"""Text in quotation marks, with those inside it doubled, as in CSV and SQL."""


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def unquoted(word: str) -> str:
    return word[1:-1].replace('""', '"') if word.startswith('"') else word
