"""For the operations whose body must name real things: the parts that replace those of a generated body."""

from hypothesis import strategies as st

from scoring.records.rules import BUILT_IN, Condition
from scoring.records.rules.rule_file import FiledRule, RuleFile

WORDS = st.text(st.characters(categories=["L", "N", "S"]), min_size=1, max_size=20)


def real_parts(extract, expert, finding_id):
    """By the operation's label, a strategy for some of its body's fields."""
    expert_id = st.just(str(expert.public_id))
    rule = {"conditions": st.lists(_conditions(), min_size=1, max_size=3)}
    statuses = st.sampled_from(["sent", "corrected", "unresolvable"])
    settings = extract.settings.values
    changes = st.fixed_dictionaries({"bins": st.integers(2, 100), "missing_markers": st.lists(WORDS, max_size=3)})
    fields = {
        "POST /api/code-lists/": {"file": WORDS.map(lambda label: f"code,label\nC61,{label}\n".encode())},
        "POST /api/extracts/{extract_id}/findings/status-file/": {
            "file": statuses.map(lambda status: [f"source_id,status\n{finding_id},{status}\n".encode()])
        },
        "POST /api/extracts/{extract_id}/rules/": rule,
        "PUT /api/extracts/{extract_id}/rules/{rule_id}/": rule,
        "POST /api/extracts/{extract_id}/rules/file/": {"file": WORDS.map(_rule_file)},
        "POST /api/extracts/{extract_id}/rules/preview/": rule,
        "POST /api/extracts/{extract_id}/rules/switch/": {"key": st.sampled_from([rule.key for rule in BUILT_IN])},
        "PUT /api/extracts/{extract_id}/settings/": {
            "settings": changes.map(lambda changed: settings | changed),
            "seen": st.just(settings),
        },
        "PUT /api/sources/{source_id}/settings/": {"settings": changes.map(lambda changed: settings | changed)},
        "POST /api/sources/{source_id}/handovers/": {"expert": expert_id, "record_ids": st.just([finding_id])},
        "POST /api/studies/{study_id}/reassign/": {"site": st.just("breast"), "to": expert_id | st.none()},
        "POST /api/studies/{study_id}/waive/": {"site": st.just("breast")},
        "POST /api/studies/{study_id}/reviewers/": {"person": expert_id},
    }
    return {label: st.fixed_dictionaries(parts) for label, parts in fields.items()}


def _rule_file(message):
    return RuleFile([FiledRule(message, "warning", (Condition("sex", "is_missing"),))]).to_json()


def _conditions():
    def condition(tests, **more):
        return st.fixed_dictionaries({"column": st.just("sex"), "test": st.sampled_from(tests), **more})

    return st.one_of(
        condition(
            ["is_one_of", "is_not_one_of", "starts_with", "is_not_written_like"],
            values=st.lists(WORDS, min_size=1, max_size=3),
        ),
        condition(["less_than", "greater_than"], values=st.integers(-1000, 1000).map(lambda bound: [str(bound)])),
        condition(["is_missing", "is_present"]),
    )
