"""The merge of deliveries, against a dictionary of each id's rows."""

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.delivery import Changes, Naming, Pair, merge

NAMING = Naming({"records": ["id"]}, ids=[[("records", "id")]])
ROWS = st.lists(
    st.tuples(st.sampled_from("ABCDEF"), st.sampled_from(["", "1", "2"]), st.sampled_from("xy")), max_size=8
)
SEEDED = settings(max_examples=40, derandomize=True, deadline=None)


def tables(rows):
    frame = pd.DataFrame(rows, columns=["id", "grade", "side"], dtype="str")
    return {"records": frame.astype({"grade": "category"})}


def rows_of(frames):
    return list(frames["records"].itertuples(index=False, name=None))


def by_id(rows):
    return {name: [row for row in rows if row[0] == name] for name, *_ in rows}


def counted(earlier, later, *, is_whole):
    before, after = by_id(earlier), by_id(later)
    known = [name for name, *_ in later if name in before]
    changed = sum(sorted(before[name]) != sorted(after[name]) for name in known)
    gone = sum(name not in after for name, *_ in earlier) if is_whole else 0
    return Changes(len(later) - len(known), changed, len(known) - changed, gone)


@SEEDED
@given(ROWS, st.lists(ROWS, min_size=1, max_size=3))
def test_after_any_additions_each_id_has_the_rows_last_sent_in_its_first_place(first, deliveries):
    frames, expected = tables(first), by_id(first)
    for additions in deliveries:
        before = rows_of(frames)
        frames, pair, _ = merge(NAMING, frames, tables(additions))
        expected |= by_id(additions)
        assert list(by_id(rows_of(frames)).items()) == list(expected.items())
        assert pair.changes(is_whole=False) == counted(before, additions, is_whole=False)
    assert by_id(rows_of(merge(NAMING, frames, tables(additions)).frames)) == expected


@SEEDED
@given(ROWS, ROWS)
def test_a_whole_delivery_counts_each_row_once(earlier, later):
    changes = Pair(NAMING, tables(earlier), tables(later)).changes(is_whole=True)
    assert changes == counted(earlier, later, is_whole=True)


def test_a_row_without_an_id_is_added_once_and_replaces_no_other():
    additions = tables([("A", "1", "x"), ("", "2", "x"), ("", "1", "y")])
    frames = merge(NAMING, tables([("", "1", "x"), ("", "2", "x")]), additions).frames
    assert rows_of(frames) == [("", "1", "x"), ("", "2", "x"), ("A", "1", "x"), ("", "1", "y")]
