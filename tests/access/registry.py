"""A registry at work, with something real behind every page."""

from functools import partial

from django.core.files.base import ContentFile
from django.test import Client
from django.urls import reverse

from reviewapp.accounts.models import Site, User
from reviewapp.accounts.services.tokens import make_token
from reviewapp.extracts.kinds import KINDS
from reviewapp.extracts.services import start_upload
from reviewapp.findings.index import Index
from reviewapp.kinds.records.code_lists.services import upload_lists
from reviewapp.kinds.records.quality.tasks import current_check
from reviewapp.kinds.records.relations import learning
from reviewapp.kinds.records.relations.storing import read_relations
from reviewapp.kinds.records.rules.services import save_rule
from reviewapp.review.studies.services import close_study
from scoring.records.rules import Condition
from scoring.simulate.observations import simulate_observations
from tests.access.table import TABLE, all_routes, allowed_roles
from tests.kinds.care_events import test_pipeline as care_events
from tests.kinds.reports import test_pipeline as reports
from tests.kinds.visits import test_pipeline as visits
from tests.pipeline import judge, make_extract, make_ranking, make_study, make_worklist, simulated
from tests.working import run_jobs

OTHER_KINDS = {
    "observations": (lambda admin: make_extract(admin, simulate_observations(20)[0], kind="observations"), "robust"),
    "visits": (lambda admin: make_extract(admin, visits.TABLE, kind="visits"), "cooccurrence"),
    "care_events": (care_events.upload, "published"),
    "reports": (lambda admin: make_extract(admin, reports.TABLE, kind="reports"), "patterns"),
}
"""By the namespace of their routes: what uploads a small extract, and a quick detector."""


def signed_in_pages():
    """Each route to GET after signing in, with its roles and a function from the ids of rows to its path."""
    for name, _, places in all_routes():
        if (entry := TABLE[name].get("GET", "anyone")) != "anyone":
            yield name, allowed_roles(entry), partial(path_to, name, places)


def path_to(name, places, ids):
    return reverse(name, kwargs={place: ids[place] for place in places})


class Registry:
    def __init__(self):
        self.manager = User.objects.create(username="manager", is_admin=True, is_analyst=True)
        self.expert = self._new_expert()
        first = make_extract(self.manager, simulated(60)[0])
        judge(self.expert, make_worklist(self.manager, first), "implausible", count=1)
        self.source = Index(first).extract.source
        # So that even the first pages compare two extracts that both have findings, and verdicts from earlier ones.
        second = make_extract(self.manager, simulated(60, seed=1)[0], source=self.source)
        judge(self.expert, make_worklist(self.manager, second), "implausible", count=1)
        self.clients = {user: Client(headers={"Host": "localhost"}) for user in (self.manager, self.expert)}
        for user, client in self.clients.items():
            client.force_login(user)

    def grow(self, records, verdicts, worklists=1):
        """One more of everything. The pages then show the newest."""
        manager, name = self.manager, f"source-{User.objects.count()}"
        colleague = self._new_expert()
        other = make_extract(manager, simulated(30, seed=records)[0], name=f"{name}.csv")
        judge(self.expert, make_study(manager, other, [], random_size=3), count=1)
        extract = make_extract(manager, simulated(records, seed=records)[0], source=self.source)
        ranking = make_ranking(manager, extract)
        study = make_study(manager, extract, [ranking], top_size=verdicts, random_size=verdicts, overlap_share=0.3)
        for expert in (self.expert, colleague):
            judge(expert, study, _every_third_is_wrong, count=verdicts)
        close_study(actor=manager, study=study)
        for _ in range(worklists):
            self.worklist = make_worklist(manager, extract)
        judge(self.expert, self.worklist, count=1)
        (self.finding,) = judge(self.expert, self.worklist, "implausible", count=1, fields=["sex"])
        make_token(actor=manager, name=name)
        upload = start_upload(actor=manager, files=[ContentFile(b"a,b\n1,2\n3,4\n", name=f"{name}.csv")])
        [labels], _ = upload_lists(actor=manager, files=[ContentFile(b"code,label\nC50,Breast\n", name=f"{name}.csv")])
        conditions = [Condition("sex", "is_missing")]
        rule = save_rule(actor=manager, index=Index(extract), message=name, severity="error", conditions=conditions)
        current_check(extract)
        learning.wanted(extract)
        run_jobs()
        self.jobs = {"admin": upload.job, "analyst": ranking.job}
        rows = {"source": self.source, "extract": extract, "ranking": ranking, "job": ranking.job, "study": study}
        rows |= {"worklist": self.worklist, "review": self.worklist, "item": self.finding, "person": colleague}
        rows |= {"upload": upload, "list": labels, "rule": rule}
        self.places = {f"{name}_id": row.public_id for name, row in rows.items()} | {"slug": "breast"}
        self.places["relation_key"] = read_relations(learning.ready(extract))[0].key
        self.places["position"] = self.finding.row + 1

    def pages(self):
        """Each page about records or about no kind, with a client that may see it and a path to real data."""
        others = tuple(f"{name.replace('-', '_')}:" for name in KINDS if name != "records")
        for name, roles, path in signed_in_pages():
            if not name.startswith(others):
                yield name, self.clients[self.expert if roles == {"expert"} else self.manager], path(self.places)

    def _new_expert(self):
        expert = User.objects.create(username=f"expert-{User.objects.count()}", is_expert=True)
        expert.sites.set(Site.objects.all())
        return expert


def _every_third_is_wrong(item):
    return "plausible" if item.row % 3 else "implausible"
