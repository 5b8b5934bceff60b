from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from reviewapp.accounts.models import Site, User
from reviewapp.jobs.api import JobSerializer
from reviewapp.rankings.models import MAX_SEED, Ranking
from reviewapp.review.models import Review
from reviewapp.review.studies import services
from reviewapp.review.studies.team import active_experts
from reviewapp.web.api import PublicIdField


@extend_schema_field(str)
class SiteField(serializers.SlugRelatedField):
    def __init__(self) -> None:
        super().__init__(slug_field="slug", queryset=Site.objects.all())

    def to_internal_value(self, data: str) -> Site:
        return super().to_internal_value(serializers.SlugField().run_validation(data))


class NewStudySerializer(serializers.Serializer):
    name = serializers.CharField(max_length=200)
    preset = serializers.CharField(
        max_length=30, required=False, help_text="Such as `paper`. It makes its own rankings."
    )
    rankings = serializers.ListField(child=PublicIdField(Ranking.objects.all()), max_length=20, required=False)
    top_size = serializers.IntegerField(min_value=1, max_value=services.LARGEST_SAMPLE, default=300)
    random_size = serializers.IntegerField(min_value=0, max_value=services.LARGEST_SAMPLE, default=300)
    sites = serializers.ListField(child=serializers.SlugField(max_length=50), max_length=1_000, required=False)
    filters = serializers.DictField(
        child=serializers.ListField(child=serializers.CharField(allow_blank=True), allow_empty=False),
        required=False,
        help_text='The values to keep, by column. "" is missing.',
    )
    stratified = serializers.BooleanField(default=False)
    overlap_share = serializers.FloatField(min_value=0, max_value=1, default=0)
    overlap_experts = serializers.IntegerField(min_value=2, max_value=services.MOST_OVERLAP_EXPERTS, default=2)
    adjudicators = serializers.ListField(child=PublicIdField(active_experts()), max_length=100, required=False)
    instructions = serializers.CharField(max_length=services.LONGEST_INSTRUCTIONS, allow_blank=True, required=False)
    seed = serializers.IntegerField(min_value=0, max_value=MAX_SEED, required=False)


class StudySerializer(serializers.Serializer):
    """Holds nothing about samples, since an analyst who also reviews the study may read it."""

    id = serializers.UUIDField(source="public_id")
    extract = serializers.UUIDField(source="extract.public_id")
    name = serializers.CharField()
    state = serializers.ChoiceField(Review.State.values)
    instructions = serializers.CharField()
    job = JobSerializer(allow_null=True, help_text="The draw. It starts once the rankings are ready.")
    stopped_job = JobSerializer(
        allow_null=True, help_text="What keeps it from opening: the draw or a ranking, failed or cancelled."
    )
    created_at = serializers.DateTimeField()
    closed_at = serializers.DateTimeField(allow_null=True)


class InstructionsSerializer(serializers.Serializer):
    instructions = serializers.CharField(max_length=services.LONGEST_INSTRUCTIONS, allow_blank=True)


class SiteProgressSerializer(serializers.Serializer):
    site = serializers.CharField(source="site.slug")
    wanted = serializers.IntegerField()
    done = serializers.IntegerField()
    to_adjudicate = serializers.IntegerField()
    minutes_left = serializers.FloatField()
    lacks_expert = serializers.BooleanField()
    lacks_second_expert = serializers.BooleanField(help_text="Items go to more experts than the site has.")
    lacks_adjudicator = serializers.BooleanField(help_text="There is none, or only one who answered the item.")
    stuck_verdicts = serializers.IntegerField(help_text="Wanted verdicts that nobody in the team can give.")
    stuck_disputes = serializers.IntegerField(help_text="Items to adjudicate that nobody in the team can settle.")


class ExpertProgressSerializer(serializers.Serializer):
    person = serializers.UUIDField(source="person.public_id")
    username = serializers.CharField(source="person.username")
    adjudicates = serializers.BooleanField()
    verdicts = serializers.IntegerField()
    reserved = serializers.IntegerField()
    minutes_left = serializers.FloatField()


class ProgressSerializer(serializers.Serializer):
    wanted = serializers.IntegerField()
    done = serializers.IntegerField()
    to_adjudicate = serializers.IntegerField()
    sites = SiteProgressSerializer(many=True)
    experts = ExpertProgressSerializer(many=True)


class AvailableExpertSerializer(serializers.Serializer):
    id = serializers.UUIDField(source="public_id")
    username = serializers.CharField()
    sites = serializers.SerializerMethodField()

    def get_sites(self, expert: User) -> list[str]:
        return [site.slug for site in expert.sites.all()]


class ReviewerSerializer(serializers.Serializer):
    person = PublicIdField(active_experts())
    adjudicates = serializers.BooleanField(default=False)


class WaiverSerializer(serializers.Serializer):
    site = SiteField()


class ReassignSerializer(serializers.Serializer):
    site = SiteField()
    to = PublicIdField(active_experts(), allow_null=True, help_text="With null, any expert of the site.")
    count = serializers.IntegerField(min_value=1, max_value=1_000_000, required=False)
