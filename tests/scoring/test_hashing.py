import numpy as np
import pandas as pd

from scoring import hashing


def test_hashes_keep_the_values_that_verdicts_are_stored_under():
    texts = hashing.hash_texts(["", "sex\x1fM", "München"])
    assert texts.tolist() == [1760245841805064774, 14690127231232788920, 6222958791274978950]
    assert hashing.hash_numbers(np.array([1.5, np.nan])).tolist() == [16657480027015623784, 5087927234000983963]
    assert hashing.hash_tuples(texts[:1], texts[1:2]).tolist() == [10591198356060003513]
    assert hashing.rehash(texts[:1]).tolist() == [4308022815604043424]


def test_equal_numbers_have_one_hash():
    zeros, nans = hashing.hash_numbers(np.array([0.0, -0.0, np.nan, -np.nan])).reshape(2, 2)
    assert zeros[0] == zeros[1] != nans[0] == nans[1]


def test_a_text_has_one_hash_in_any_part_of_any_column(monkeypatch):
    monkeypatch.setattr(hashing, "TEXTS_AT_ONCE", 2)
    texts = ["a", "b", "c", "a", "b"]
    one_by_one = [hashing.hash_texts([text])[0] for text in texts]
    for column in (pd.Series(texts, index=[4, 3, 2, 1, 0]), pd.Series(texts, dtype="category"), pd.Index(texts)):
        assert hashing.hash_texts(column).tolist() == one_by_one
