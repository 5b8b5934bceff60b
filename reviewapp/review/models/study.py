from typing import ClassVar

from django.db import models
from django.utils.translation import gettext

from reviewapp.accounts.models import User
from reviewapp.rankings.models import Ranking
from reviewapp.review.models.queue import Item, Review


class _KeptStudies(models.Manager["Study"]):
    def get_queryset(self) -> models.QuerySet["Study"]:
        return super().get_queryset().filter(discarded=False).defer("value_counts")


class Study(Review):
    """Frozen, seeded samples of one population, merged and reviewed blind."""

    preset = models.CharField(max_length=30, blank=True)
    population = models.JSONField()
    left_out = models.PositiveIntegerField(default=0, help_text="Items whose verdicts shaped a sampled ranking.")
    stratified = models.BooleanField(default=False, help_text="The random sample is drawn site by site.")
    overlap_share = models.FloatField(default=0)
    overlap_experts = models.PositiveSmallIntegerField(default=2)
    discarded = models.BooleanField(default=False, help_text="It is closed and unseen while a job deletes its rows.")
    site_counts = models.JSONField(default=dict, help_text="Of the population: {site: count}.")
    value_counts = models.JSONField(default=list, help_text="Of the population: [[variable, {site: {value: count}}]].")

    objects: ClassVar[_KeptStudies] = _KeptStudies()

    class Meta:
        constraints = [
            models.CheckConstraint(condition=models.Q(overlap_share__range=(0, 1)), name="overlap_is_a_share")
        ]

    @property
    def prefix(self) -> str:
        """The study's own files lie below this."""
        return f"{self.extract.prefix}/studies/{self.public_id}"

    @property
    def rankings(self) -> list[Ranking]:
        return [sample.ranking for sample in self.listed_samples() if sample.ranking]

    def listed_samples(self) -> list["Sample"]:
        """The samples with their rankings, which are all of the study's own extract."""
        samples = list(self.samples.select_related("ranking__job"))
        for sample in samples:
            if sample.ranking:
                sample.ranking.extract = self.extract
        return samples


class Sample(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="samples")
    ranking = models.ForeignKey(Ranking, models.RESTRICT, null=True, related_name="+", help_text="None if random.")
    size = models.PositiveIntegerField(help_text="As asked for; a small population gives fewer draws.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return str(self.ranking) if self.ranking else gettext("Random")


class Draw(models.Model):
    """One drawn item of the extract. Twins share their `item`, and each counts."""

    sample = models.ForeignKey(Sample, models.CASCADE, related_name="draws")
    item = models.ForeignKey(Item, models.CASCADE, related_name="draws")
    position = models.PositiveIntegerField(help_text="From 1, within the sample.")
    row = models.PositiveBigIntegerField()
    source_id = models.TextField()
    group = models.CharField(max_length=16)
    weight = models.FloatField(help_text="How many of the population a random draw stands for; else 1.")
    ranks = models.JSONField(help_text="Its rank within the population, by the public id of each sampled ranking.")


class Reviewer(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="reviewers")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    adjudicates = models.BooleanField(default=False)
    had_seen_scores = models.BooleanField(help_text="Saw the source's rankings, worklists or results before joining.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "user"], name="one_row_for_a_reviewer")]
