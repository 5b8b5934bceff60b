from reviewapp.demo import showcase
from reviewapp.demo.tasks import show_further_kind
from reviewapp.extracts.models import Source
from reviewapp.jobs.running import Superseded, run_job, run_now
from reviewapp.jobs.worker import hand_back
from reviewapp.review.models import Study, Worklist


def test_a_source_that_was_half_made_when_the_demo_stopped_is_made_again(admin, analyst, expert, monkeypatch):
    def stop(*_):
        hand_back([])
        raise Superseded

    job = show_further_kind.start(kind_name="reports", language="de")
    with monkeypatch.context() as patch:
        patch.setattr("reviewapp.jobs.worker.TIDYING_SECONDS", 0)
        patch.setattr(showcase, "_simulate_verdicts", stop)
        run_job(job.pk)
    assert not Worklist.objects.exists()
    run_now(job)
    assert (Source.objects.count(), Study.objects.get().state, Worklist.objects.get().state) == (1, "closed", "open")
    assert "pathology reports" not in Source.objects.get().name
