"""Zaki's format, CCTreeMiner's strings, brackets, Newick and CoNLL-U."""

import pytest

from subdue_dist.common.errors import UsageError
from tests.trees.formats.support import nested, node_ids, shown, tree_ids


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("7 7 5 0 1 -1 2 -1\n9 9 1 3\n", [7, 9]),
        ("7 7 6 0 1 -1 2 -1 -1\n9 9 2 3 -1\n", [7, 9]),
        ("7 7 4 0 1 -1 2\n009 009 1 3", [7, "009"]),
        ("1 7 7 5 0 1 -1 2 -1\n0 9 9 1 3\n", [7, 9]),
        ("-1 7 7 6 0 1 -1 2 -1 -1\n1 9 9 2 3 -1\n", [7, 9]),
        ("7 5 0 1 -1 2 -1\n9 1 3\n", [7, 9]),
        ("0 1 -1 2 -1\n3\n", [0, 1]),
        ("\n 0\t1  -1 2 -1 -1 \n\n3 -1", [0, 1]),
    ],
)
def test_zaki_in_all_its_variants(read, text, ids):
    forest = read("trees", text)
    assert (shown(forest), tree_ids(forest)) == ("0(1 2) 3", ids)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 1 3 2 -1 -1 -1", "1(1(3(2)))"),
        ("1 1 3 2 5 -1", "2(5)"),
        ("1 1 1 1 1", "1"),
        ("0 4 4 3 2 5 -1", "2(5)"),
        ("0 4 3 2 5 -1", "2(5)"),
        ("0 0 4 3 2 -1 1", "3(2 1)"),
        ("0 0 3 A é -1", "A(é)"),
    ],
)
def test_zaki_labels_are_not_mistaken_for_a_prefix(read, text, expected):
    assert shown(read("a.zaki", text)) == expected


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("0 0 1 5\n\n1 1 7 1 2 -1\n", 3, "length is '7' and 3 items follow"),
        ("0 0 7 1 2 -1\n", 1, "length is '7' and 3 items follow"),
        ("My trees\n0 0 1 5\n", 1, "too short"),
        ("0 0 1 5\r1 1 3 1 -1 2\r", 2, "too many -1"),
        ("0 0 1 -1\n", 1, "too many -1"),
        ("1 2 -1\n1 2 3 4 5 6 -1\n", 2, "5 are left open"),
        (" \n", None, "holds no trees"),
    ],
)
def test_bad_zaki(read, text, line, cause):
    read.refuses("a.zaki", text, line, cause)


def test_cctree_ids_comments_and_spacing(read):
    text = '// a 5" disk\n001 A,B,^,C,^,^\n\nA, B, ^, ^ // two\nlast\tNew York,^,,,\n'
    forest = read("trees.txt", text)
    assert (shown(forest), tree_ids(forest)) == ("A(B C) A(B) New York", ["001", 1, "last"])
    assert not read.noted("first word")
    assert shown(read("a.cct", "New York,^")) == "New York"
    assert read.noted("first word")


def test_cctree_quoting(read):
    forest = read("a.cct", '"^","a,b",^,"say ""x""",^,"l1\r\nl2",^,"",^,http://x,^,^\n')
    children = "a,b", 'say "x"', "l1\r\nl2", "", "http://x"
    assert nested(forest) == [("^", tuple((label, ()) for label in children))]


def test_a_text_result_file_reads_as_trees(read):
    assert shown(read("out.txt", "5\t7\tWindows 10,B,^,^\n2\t2\tC,^\n")) == "Windows 10(B) C"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("A,^\nA,^,B,^\n", 2, "too many ^"),
        ("A,^\n\nA,B,C,^\n", 3, "ends too soon"),
        ("001,A,B,^,^\n", 1, "ends too soon"),
        ("Title\nA,^\n", 1, "at 'Title'"),
        ("A;B;^;^\n", 1, "at 'A;B;^;^'"),
        ("A,^\nA,,^,^\n", 2, "label is missing"),
        ('A,^\nA,"B,^,^\n', 2, "quoted label"),
        ('A,^\n"B,^\n', 2, "quoted label"),
        ('A,"B"x,^,^\n', 1, "quoted label"),
    ],
)
def test_bad_cctree(read, text, line, cause):
    read.refuses("a.cct", text, line, cause)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(S\n  (NP (DT the) (NN cat))\n  (, ,))\n(X y)", "S(NP(DT(the) NN(cat)) ,(,)) X(y)"),
        ("( (S (A b)) )\n((S c))\n(S d)", "S(A(b)) S(c) S(d)"),
        ("( (S a) (. .) )\n( (S b))", "(S(a) .(.)) S(b)"),
        ("(a(b)(c(d)))(e)", "a(b c(d)) e"),
        ("( A x (B y) z)", "A(x B(y) z)"),
        ("*x* Copyright (C) *x*\n# note\n(# #)", "#(#)"),
        ("(S (: ;) (, ,)\n(X ^))", "S(:(;) ,(,) X(^))"),
    ],
)
def test_brackets(read, text, expected):
    assert shown(read("trees.txt", text)) == expected


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("(A b)\n(A\n(B c)\n(A d)\n", 2, "never closed"),
        ("# c\n(A b)\n(A b))\n", 3, "closes nothing"),
        ("(A b)\nstray (A b)", 2, "'stray' is outside"),
        ("(A\n(-LRB- () (-RRB- )))", 2, "no label"),
        ("(A b)\n()", 2, "no label"),
    ],
)
def test_bad_brackets(read, text, line, cause):
    read.refuses("a.ptb", text, line, cause)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(A:0.1,B:2e-3,(C,D)E:.5)F:0;\n(A,\n B)G;", "F(A B E(C D)) G(A B)"),
        ("[&R] (('it''s; (a)':1[&&NHX:S=x],H_sap),Mus mus);", "((it's; (a) H_sap) Mus mus)"),
    ],
)
def test_newick(read, text, expected):
    assert shown(read("a.tre", text)) == expected
    assert read.noted("branch lengths are not used")


def test_newick_without_its_semicolon_does_not_pass_for_brackets(read):
    read.refuses("a.txt", "((A,B),(C,D))", 1, "read as Newick")


def test_newick_nodes_without_names(read):
    leaf = "", ()
    assert nested(read("a.nwk", "(,(,));A;")) == [("", (leaf, ("", (leaf, leaf)))), ("A", ())]


@pytest.mark.parametrize("support", ["95", "0.87", "1e-3", "80.5/100"])
def test_newick_support_values_are_not_labels(read, support):
    text = f"((A,B){support}:0.1,(1,2)x,(C)'7');"
    assert shown(read("a.nwk", text)) == "((A B) x(1 2) 7(C))"
    assert support in read("a.nwk", text, inner_numbers="label").labels


def test_newick_with_a_number_on_every_node_is_ambiguous(read):
    read.refuses("a.nwk", "((1,2)3,4)5;", None, "--inner-numbers")
    assert shown(read("a.nwk", "((1,2)3,4)5;", inner_numbers="support")) == "((1 2) 4)"
    assert shown(read("a.nwk", "((1,2)3,4)5;", inner_numbers="label")) == "5(3(1 2) 4)"


def test_newick_comments_nest(read):
    assert shown(read("a.nwk", "[a['b]]('[x[y]]'[c[d][e[f]],],O'C[[]])R;")) == "R([x[y]] O'C)"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"(S (N g\(a\)) (P \)))", [("N", "g(a)"), ("P", ")")]),
        (r"(S (N a\b) (SYM \))", [("N", "a\\b"), ("SYM", "\\")]),
    ],
)
def test_a_backslash_escapes_a_bracket_unless_it_is_a_word(read, text, expected):
    ((_, children),) = nested(read("a.ptb", text))
    assert [(tag, leaf) for tag, ((leaf, _),) in children] == expected


def test_conllu_plus_names_its_columns(read):
    text = "# global.columns = FORM HEAD ID DEPREL UPOS X:Y\n#\t2\t1\tdep\tSYM\t*\n"
    text += "go\t0\t2\troot\tVERB\tv\n"
    assert shown(read("a.conllup", text)) == "root/VERB(dep/SYM)"
    assert shown(read("no-extension", text, label="x:y")) == "v(*)"
    with pytest.raises(UsageError, match="give --label"):
        read("a.conllup", text.replace("UPOS", "POS"))


def test_the_roots_of_one_sentence_stay_in_one_tree(read):
    text = word(1, "a", "X", 0, "root") + word(2, "b", "X", 0, "root") + word(3, "c", "X", 2, "x")
    forest = read("a.conllu", text, label="form")
    assert (shown(forest), node_ids(forest)) == ("(a b(c))", [0, 1, 2, 3])


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("(A,B);\n(A,B)\n\n", 2, "expected ';'"),
        ("(A,B)\n(A,B);", 2, "expected ';'"),
        ("(A,\n(B,C);", 2, "expected ',' or ')'"),
        ("(A,B));", 1, "expected ';'"),
        ("(A:x,B);", 1, "branch length"),
        ("(A,\n'B);", 2, "expected ','"),
        ("(A[,B);", 1, "comment is never closed"),
        ("#NEXUS\nbegin trees;", 1, "NEXUS"),
    ],
)
def test_bad_newick(read, text, line, cause):
    read.refuses("a.nwk", text, line, cause)


def word(id, form, upos, head, deprel):
    return f"{id}\t{form}\t_\t{upos}\t_\t_\t{head}\t{deprel}\t_\t_\n"


SENTENCE = (
    "# sent_id = s1\n# text = I can't\n"
    + word(1, "I", "PRON", 2, "nsubj")
    + word("2-3", "can't", "_", "_", "_")
    + word(2, "ca", "AUX", 0, "root")
    + word("2.1", "go", "VERB", "_", "_")
    + word(3, "n't", "PART", 2, "advmod")
)


def test_conllu(read):
    forest = read("trees.txt", SENTENCE + "\n\n" + word(1, "#", "SYM", 0, "root"))
    assert shown(forest) == "root/AUX(nsubj/PRON advmod/PART) root/SYM"
    assert (tree_ids(forest), node_ids(forest)) == (["s1", 1], [2, 1, 3, 1])
    assert read.noted("empty nodes")


def test_conllu_label_columns(read):
    assert shown(read("a.conllu", SENTENCE, label="form")) == "ca(I n't)"
    with pytest.raises(UsageError, match="no column 'POS'"):
        read("a.conllu", SENTENCE, label="pos")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (SENTENCE.replace("\t", " "), 3, "10 columns"),
        (SENTENCE + SENTENCE, 10, "a blank line must end"),
        (SENTENCE + word(4, "x", "X", 9, "dep"), 8, "HEAD is '9'"),
        ("# global.columns = ID FORM\n1\tx\n", 1, "no HEAD"),
        (SENTENCE + word(4, "x", "X", 5, "a") + word(5, "x", "X", 4, "b"), 8, "circle"),
    ],
)
def test_bad_conllu(read, text, line, cause):
    read.refuses("a.conllu", text, line, cause)
