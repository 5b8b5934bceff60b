from reviewapp.review.standing.verdicts import StandingVerdicts


def assert_narrowing_loses_nothing(index):
    """The verdicts that are read for every other judged record are all that were given on those."""
    whole = index.verdicts.history
    rows = list(whole)[::2]
    assert StandingVerdicts(index, rows=rows).history == {row: whole[row] for row in rows}
