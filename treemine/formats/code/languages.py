"""The languages that tree-sitter parses. This module is light, since the help lists them."""

from typing import NamedTuple


class Language(NamedTuple):
    title: str
    extensions: tuple[str, ...]
    package: str
    """The grammar's wheel, which holds its compiled parser."""


LANGUAGES = {
    "java": Language("Java", (".java",), "tree_sitter_java"),
    "javascript": Language("JavaScript", (".js", ".mjs", ".cjs", ".jsx"), "tree_sitter_javascript"),
    "typescript": Language("TypeScript", (".ts", ".mts", ".cts", ".tsx"), "tree_sitter_typescript"),
    "c": Language("C", (".c", ".h"), "tree_sitter_c"),
    "cpp": Language("C++", (".cpp", ".cc", ".cxx", ".hpp", ".hh", ".hxx"), "tree_sitter_cpp"),
    "go": Language("Go", (".go",), "tree_sitter_go"),
    "rust": Language("Rust", (".rs",), "tree_sitter_rust"),
}
CODE = {"python", *LANGUAGES}
"""The formats of source code."""
