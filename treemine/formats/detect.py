"""How a file's first lines tell its format, where its name does not."""

import re
from codecs import BOM_UTF8

SAMPLE_BYTES = 1 << 16
TITLE_LINES = 20
"""A table's header is among its first so many lines."""
PARENT_COLUMN = r"parent[ _.-]?((node|span|tax)[ _.-]?)?(id)?"
_HEADER = (
    rf"(?i)\A(?!\s*+[(\[])([^\r\n]*+(\r\n?+|\n)){{0,{TITLE_LINES - 1}}}?"
    rf'([^\r\n]*[,;\t|][ "]*{PARENT_COLUMN}[ "]*[,;\t|\r\n]|"?{PARENT_COLUMN}[ "]*[,;\t|])'
)
_RESULT_LINE = re.compile(
    rb"support[,;\t]root_support[,;\t]|\d++\t\d++\t[^\r\n]*?,\^(\t\[|[\r\n]|\Z)"
)
# The first match decides. A line of CCTreeMiner's or Zaki's may start with any character, so their
# signs are sought on every line, and before the looser signs of the others.
_SIGNS = (
    ("html", rb"(?i)\A\s*+(<!--.*?-->\s*)?<(!doctype\s+html|html[\s>])"),
    ("xml", rb"\A\s*+<[?!]|\A(\xff\xfe<\x00|\xfe\xff\x00<)"),
    ("json", rb'\A\s*+(\{\s*+["}]|\[\s*+[\[{"])'),
    ("conllu", rb"\A\s*+#\s*+global\.columns"),
    ("conllu", rb"(?<![^\r\n])1(\t[^\t\r\n]*+){5}\t\d++\t"),
    ("cctree", rb"\A\s*+//|,[ \t]*+\^[ \t,]*+([\r\n]|\Z)"),
    ("xml", rb"\A\s*+<"),
    ("rows", _HEADER.encode()),
    ("newick", rb"\A\s*+(\[[^\]]*+\]\s*+)*\(.*;\s*+\Z"),
    ("newick", rb"\A[\s(]*\([^\s(),]++,[^\s)]"),
    ("brackets", rb"\A(\s*+(\*x\*|#)[^\r\n]*+)*\s*+\("),
    ("zaki", rb"[ \t]-1(\s|\Z)|\A\s*+\d++([ \t]++\d++){3}"),
)


def is_result(data: bytes) -> bool:
    """Whether `--out` wrote this as text or CSV, which it may do under any name."""
    return _RESULT_LINE.match(data, 0, 16 * SAMPLE_BYTES) is not None


def format_by_content(data: bytes) -> str | None:
    data = data.removeprefix(BOM_UTF8)
    if is_result(data):
        return "cctree"
    # The end tells Newick from brackets, and a long first line may close only there.
    sample = data if len(data) <= 2 * SAMPLE_BYTES else data[:SAMPLE_BYTES] + data[-SAMPLE_BYTES:]
    return next((name for name, sign in _SIGNS if re.search(sign, sample, re.DOTALL)), None)
