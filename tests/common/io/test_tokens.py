import random
import re

import numpy as np
import pytest

from subdue_dist.common.io.tokens import NOT_INTEGER, Tokens, as_text, line_at, plain_integers


def spans(words):
    bounds = np.cumsum([0] + [len(word.encode()) for word in words])
    return as_text("".join(words).encode()), bounds[:-1], bounds[1:]


def random_words(rng, alphabet, longest, count):
    return ["".join(rng.choices(alphabet, k=rng.randint(0, longest))) for _ in range(count)]


@pytest.mark.parametrize("longest", [2, 9, 300])
def test_tokens_are_numbered_as_a_dict_would_across_texts(longest):
    rng, tokens, numbers = random.Random(longest), Tokens(), {}
    for count in (0, 5, 3000, 30_000 if longest == 9 else 3000, 3000):
        words = random_words(rng, "abé\0", longest, count)
        expected = [numbers.setdefault(word, len(numbers)) for word in words]
        assert tokens.intern(*spans(words)).tolist() == expected
    assert tokens.texts() == list(numbers)
    assert len(tokens) == len(numbers)


def test_only_integers_that_print_the_same_are_plain():
    words = [*random_words(random.Random(1), "-+0019 /:", 4, 3000), "9" * 18, "9" * 19]
    plain = re.compile(r"0|-?[1-9][0-9]{0,17}").fullmatch
    expected = [int(word) if plain(word) else NOT_INTEGER for word in words]
    assert plain_integers(*spans(words)).tolist() == expected


def test_lines_are_counted_under_every_line_end():
    text = b"a\nb\r\nc\rd"
    assert [line_at(as_text(text), text.index(letter)) for letter in b"abcd"] == [1, 2, 3, 4]
