"""Schemathesis calls every operation with valid and invalid input, on real rows and as each role."""

from collections.abc import Mapping
from contextlib import suppress

import pytest
import schemathesis
from django.core import signals
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections, transaction
from drf_spectacular.generators import SchemaGenerator
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.core.failures import FailureGroup
from schemathesis.specs.openapi import checks

from reviewapp.accounts.selectors import tokens_of
from reviewapp.accounts.services.tokens import make_token
from reviewapp.findings.models import FollowUp
from reviewapp.findings.queries.general import raise_query
from reviewapp.jobs.services import cancel_job
from reviewapp.kinds.records.quality.breaks import shown_breaks
from reviewapp.kinds.records.quality.tasks import current_check
from reviewapp.rankings.services import start_ranking
from scoring.messages import Message
from tests.access.registry import Registry
from tests.access.table import ROLES
from tests.api.real_bodies import real_parts
from tests.pipeline import make_extract, make_ranking, make_study
from tests.quality.registry import registry as registry_with_breaks
from tests.showcases import FURTHER_KINDS, showcase
from tests.working import run_jobs

EXAMPLES = 2
WRITES = 6
REAL_WORDS = {"answer": "implausible", "column": "sex", "detector": "fpof", "site": "breast", "variable": "sex"}
"""Random text would never get past the check that such a thing exists."""
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture
def operations(db):
    schema = schemathesis.openapi.from_dict(SchemaGenerator().get_schema(public=True))
    # As Django's test client does: the test's transaction must outlast each request.
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield [result.ok() for result in schema.get_all_operations()]
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


class Callers:
    def __init__(self, people):
        self.app, self.faults, self.answered = WSGIHandler(), {}, set()
        self.tokens = [make_token(actor=person, name="test") for person in people]

    def try_out(self, operation, ids):
        takes_input = len(operation.body) or len(operation.query)
        for mode in GenerationMode if takes_input else [GenerationMode.POSITIVE]:
            for case in _cases(operation.as_strategy(mode), EXAMPLES if takes_input else 1):
                case.path_parameters = _places(operation, ids)
                if mode is GenerationMode.POSITIVE:
                    case.query, case.body = _with_real_words(case.query), _with_real_words(case.body)
                for token in self.tokens:
                    self._call(case, token)

    def accepted_with(self, real_parts, operation, ids):
        """How many generated requests succeed once their bodies name real things."""
        accepted = 0
        for case, parts in _cases(st.tuples(operation.as_strategy(), real_parts), WRITES):
            case.path_parameters = _places(operation, ids)
            # A generated version is that of an older tab.
            case.body = {name: value for name, value in case.body.items() if name != "seen"} | parts
            accepted += sum(self._call(case, token) for token in self.tokens) > 0
        return accepted

    def _call(self, case, token):
        with transaction.atomic():
            response = case.call(app=self.app, headers={"Authorization": f"Bearer {token}"})
            transaction.set_rollback(True)
        if response.status_code < 300:
            self.answered.add(case.operation.label)
        try:
            case.validate_response(response, checks=CHECKS)
        except FailureGroup as failures:
            self.faults.setdefault(case.operation.label, f"{failures.message[:600]} {case.query} {case.body}")
        return response.status_code < 300


def _places(operation, ids):
    return {place.name: str(ids[place.name]) for place in operation.path_parameters}


def _with_real_words(given):
    if isinstance(given, list):
        return [_with_real_words(part) for part in given]
    if isinstance(given, Mapping):
        return {key: REAL_WORDS.get(key) or _with_real_words(value) for key, value in given.items()}
    return given


def _cases(strategy, count):
    cases = []

    @settings(
        max_examples=count, derandomize=True, deadline=None, phases=[Phase.generate], suppress_health_check=HealthCheck
    )
    @given(strategy)
    def keep(case):
        cases.append(case)

    # Some input, such as a query of plain text, cannot be invalid.
    with suppress(Unsatisfiable, pytest.skip.Exception):
        keep()
    return cases


def app_of(operation):
    return operation.tags[0]


def assert_sound(callers, operations):
    assert callers.faults == {}
    assert {operation.label for operation in operations} - callers.answered == set()


@pytest.mark.database
def test_the_operations_of_records_and_of_no_kind(operations, make_user):
    registry = Registry()
    registry.grow(records=60, verdicts=4)
    admin, analyst = (make_user(role, role) for role in ROLES[:2])
    callers = Callers([admin, analyst, registry.expert])
    ids = registry.places | dict.fromkeys(["pattern_id", "break_id"], registry.places["item_id"])
    ids["token_id"] = tokens_of(admin)[0].public_id
    uuids = {str(each) for name, each in ids.items() if name.endswith("_id")}
    schemathesis.openapi.format("uuid", st.sampled_from(sorted(uuids)))
    operations = [operation for operation in operations if app_of(operation) not in FURTHER_KINDS]
    for operation in operations:
        callers.try_out(operation, ids)

    extract = registry.worklist.extract
    study = make_study(analyst, extract, [], random_size=5)
    for operation in operations:
        if "{study_id}" in operation.path:
            callers.try_out(operation, {"study_id": study.public_id})

    by_label = {operation.label: operation for operation in operations}
    ids |= {"study_id": study.public_id, "ranking_id": make_ranking(analyst, extract, seed=7).public_id}
    writes = real_parts(extract, make_user("newcomer", "expert"), registry.finding.source_ids[0])
    accepted = {label: callers.accepted_with(parts, by_label[label], ids) for label, parts in writes.items()}
    assert accepted == dict.fromkeys(writes, WRITES)
    callers.try_out(by_label["DELETE /api/rankings/{ranking_id}/"], ids)
    job = start_ranking(actor=analyst, extract=extract, detector="fpof", seed=8).job
    callers.try_out(by_label["POST /api/jobs/{job_id}/cancel/"], {"job_id": job.public_id})
    cancel_job(actor=analyst, job=job)
    callers.try_out(by_label["POST /api/jobs/{job_id}/retry/"], {"job_id": job.public_id})
    callers.try_out(by_label["PUT /api/extracts/{extract_id}/quality/breaks/{break_id}/"], _a_break(admin))
    query = raise_query(actor=analyst, source=extract.source, reporter="", seen=Message("No rule can run."))
    withdrawal = by_label["POST /api/extracts/{extract_id}/findings/queries/withdraw/"]
    callers.accepted_with(st.just({"id": FollowUp.objects.get(general=query).key}), withdrawal, ids)
    assert_sound(callers, operations)


def _a_break(admin):
    extract = make_extract(admin, registry_with_breaks(), name="breaks.csv")
    run_jobs()
    return {"extract_id": extract.public_id, "break_id": shown_breaks(current_check(extract))[0].id}


@pytest.mark.parametrize("app", FURTHER_KINDS)
def test_the_operations_of_a_further_kind(app, operations, make_user, expert):
    manager = make_user("manager", "admin", "analyst")
    ids, callers = showcase(FURTHER_KINDS[app], manager, expert), Callers([manager, expert])
    shared = ("/api/extracts/{extract_id}/", "/api/reviews/{review_id}/items/{item_id}/")
    operations = [each for each in operations if app_of(each) == app or (each.path in shared and each.method == "get")]
    assert len(operations) > len(shared)
    for operation in operations:
        callers.try_out(operation, ids)
        if operation.label == "PUT /api/extracts/{extract_id}/ranges/accepted/":
            real_range = st.just({"code": "Temperature", "unit": "°C", "low": 26, "high": 45})
            assert callers.accepted_with(real_range, operation, ids) == WRITES
    assert_sound(callers, operations)
