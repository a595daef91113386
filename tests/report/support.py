"""Reads pages and pictures back, as a viewer would."""

from pathlib import Path

from lxml import etree, html

from subdue_dist import cli as subdue_cli
from treemine import cli as treemine_cli

HOUSES = Path(__file__).parents[2] / "examples" / "houses.g"
AWKWARD = [
    "<script>alert(1)</script>",
    "</script>",
    "</template><!--",
    '"',
    "\\",
    "\\N",
    "a\\nb",
    "&amp;",
    "&#1;",
    "{|}",
    "<b>",
    "{{ 7 * 7 }}",
    "]]>",
    '"]; x -> y ["',
]
SPELLED = {"a\x00\x1b[0m\n": "a\\x00\\x1b[0m\\n", "\u202eab": "\\u202eab", "\uffff": "\\uffff"}
CHINESE = "汉字图" * 166 + "结束"


def subdue(*arguments):
    return subdue_cli.main([*map(str, arguments), "--quiet"])


def treemine(*arguments):
    return treemine_cli.main([*map(str, arguments), "--quiet"])


def page(path):
    return html.fromstring(path.read_text(encoding="utf-8"))


def picture(path):
    return etree.parse(path).getroot()


def having(element, *classes):
    return [each for each in element.iter("{*}*") if {*classes} <= {*each.get("class", "").split()}]


def texts(element):
    return [text.text.replace("\xa0", " ").strip() for text in element.iter("{*}text")]


def node_texts(element, role):
    return [tuple(texts(node)) for node in having(element, "node", role)]


def words(element):
    return " ".join(" ".join(element.itertext()).split())


def two_classes(path):
    """Only the positive examples hold an edge from `key` to `lock`."""
    example = "{}\nv 1 door\nv 2 key\nv 3 {}\nd 1 2 has\nd 2 3 fits\n"
    path.write_text((example.format("XP", "lock") + example.format("XN", "nothing")) * 12)
    return path
