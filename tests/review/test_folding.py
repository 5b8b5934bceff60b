from types import SimpleNamespace

from reviewapp.extracts.kinds import Presented
from reviewapp.review.desk.folding import pair_layout
from reviewapp.review.desk.pairs import ComparedField


def compared(name, own, other, *, core=False):
    sides = (Presented(name=name, value=each, label="", missing=not each, group="", core=core) for each in (own, other))
    return ComparedField(*sides, differs=own != other)


def test_a_wide_pair_shows_its_differences_first_and_loses_no_field():
    fields = [
        *(compared(f"core{n}", "1", "1", core=True) for n in range(30)),
        compared("late core", "", "2", core=True),
        *(compared(f"differing{n}", "1", "") for n in range(10)),
        *(compared(f"empty{n}", "", "") for n in range(40)),
        compared("marked", "1", "1"),
    ]
    verdict = SimpleNamespace(fields=["marked"])
    item = SimpleNamespace(fields=[each.own for each in fields], prefilled=verdict, disputed=[], hints=None)

    layout = pair_layout(item, fields)

    leading = [each.own["name"] for each in layout.leading]
    folded = {fold.label: [row[0] for row in fold.rows] for fold in layout.folds}
    assert leading == [
        "differing0",
        "differing1",
        "differing2",
        "marked",
        *(f"core{n}" for n in range(15)),
        "late core",
    ]
    assert folded == {
        "More that differ": [f"differing{n}" for n in range(3, 10)],
        "Other fields": [f"core{n}" for n in range(15, 30)],
        "Empty fields": [f"empty{n}" for n in range(40)],
    }
