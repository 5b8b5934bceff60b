import django.db.models.deletion
import django.utils.timezone
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('extracts', '0001_initial'),
        ('jobs', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Ranking',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('public_id', models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('detector', models.CharField(max_length=30)),
                ('parameters', models.JSONField()),
                ('seed', models.PositiveIntegerField()),
                ('version', models.PositiveSmallIntegerField()),
                ('population', models.JSONField(help_text='Set where only these items were fitted and ranked.', null=True)),
                ('shaped_by', models.JSONField(default=list, help_text='Fingerprints of the items whose verdicts shaped it.')),
                ('own_rules', models.JSONField(default=list, help_text="The source's rules as they were when it ran.")),
                ('labels_path', models.CharField(blank=True, help_text='The verdicts that it may learn from.', max_length=255)),
                ('scores_path', models.CharField(blank=True, help_text='Empty until the result is whole.', max_length=255)),
                ('shown_path', models.CharField(blank=True, help_text='What its pages show of each item.', max_length=255)),
                ('item_count', models.PositiveBigIntegerField(default=0)),
                ('suspect_fields', models.JSONField(default=list, help_text='Those that its rows name, to filter by.')),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('extract', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rankings', to='extracts.extract')),
                ('job', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='jobs.job')),
                ('settings', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='extracts.sourcesettings')),
            ],
            options={
                'abstract': False,
            },
        ),
    ]
