import django.db.models.deletion
import django.utils.timezone
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('accounts', '0001_initial'),
        ('extracts', '0001_initial'),
        ('jobs', '0001_initial'),
        ('rankings', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Review',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('public_id', models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('name', models.CharField(max_length=200)),
                ('instructions', models.TextField(blank=True)),
                ('blind', models.BooleanField(help_text='True for a study.')),
                ('seed', models.PositiveIntegerField()),
                ('state', models.CharField(choices=[('preparing', 'Being prepared'), ('open', 'Open'), ('closed', 'Closed')], default='preparing', max_length=10)),
                ('closed_at', models.DateTimeField(null=True)),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('extract', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='reviews', to='extracts.extract')),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='jobs.job')),
                ('settings', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='extracts.sourcesettings')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Item',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('public_id', models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('fingerprint', models.CharField(db_index=True, max_length=16)),
                ('row', models.PositiveBigIntegerField(help_text="One of its twins' positions in the extract.")),
                ('source_ids', models.JSONField(help_text='In a study, of the twins that were drawn; in a worklist, of all.')),
                ('shown', models.JSONField()),
                ('concealed', models.JSONField(help_text='What decides the outcome, but is never shown.', null=True)),
                ('variables', models.JSONField(default=dict, help_text='In a study: the value of each variable.')),
                ('suspect_fields', models.JSONField(default=list, help_text='In a worklist: worst first.')),
                ('reason', models.JSONField(help_text='In a worklist.', null=True)),
                ('alike', models.PositiveIntegerField(default=0, help_text='In a worklist: other items with these suspect values.')),
                ('pattern', models.PositiveIntegerField(default=0, help_text='In a worklist: where those begin in its pool’s file.')),
                ('answer', models.CharField(blank=True, help_text='The answer that counts. Only `settle` writes it.', max_length=30)),
                ('outcome', models.CharField(blank=True, choices=[('finding', 'Finding'), ('clear', 'Cleared'), ('unsure', 'Unsure'), ('', 'Not judged')], max_length=10)),
                ('settled_at', models.DateTimeField(null=True)),
                ('site', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='accounts.site')),
                ('review', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='items', to='review.review')),
            ],
        ),
        migrations.CreateModel(
            name='Assignment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('round', models.PositiveSmallIntegerField(default=1)),
                ('position', models.BigIntegerField(help_text='Lower comes first.')),
                ('lease_ends_at', models.DateTimeField(null=True)),
                ('skipped_at', models.DateTimeField(null=True)),
                ('done', models.BooleanField(default=False)),
                ('expert', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('reserved_for', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('site', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='accounts.site')),
                ('item', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='review.item')),
                ('review', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='review.review')),
            ],
        ),
        migrations.CreateModel(
            name='Sample',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('size', models.PositiveIntegerField(help_text='As asked for; a small population gives fewer draws.')),
                ('ranking', models.ForeignKey(help_text='None if random.', null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='rankings.ranking')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Draw',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveIntegerField(help_text='From 1, within the sample.')),
                ('row', models.PositiveBigIntegerField()),
                ('source_id', models.TextField()),
                ('group', models.CharField(max_length=16)),
                ('weight', models.FloatField(help_text='How many of the population a random draw stands for; else 1.')),
                ('ranks', models.JSONField(help_text='Its rank within the population, by the public id of each sampled ranking.')),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='draws', to='review.item')),
                ('sample', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='draws', to='review.sample')),
            ],
        ),
        migrations.CreateModel(
            name='Verdict',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('answer', models.CharField(max_length=30)),
                ('fields', models.JSONField(default=list, help_text='The fields marked as being at fault.')),
                ('details', models.JSONField(default=dict, help_text="The kind's further fields.")),
                ('note', models.TextField(blank=True)),
                ('origin', models.CharField(choices=[('expert', 'Expert'), ('bulk', 'Settled with others like it'), ('carried_over', 'Carried over'), ('simulated', 'Simulated')], default='expert', max_length=15)),
                ('fingerprint', models.CharField(help_text='Of the values that were shown.', max_length=16)),
                ('adjudicating', models.BooleanField(default=False)),
                ('revision', models.PositiveSmallIntegerField(default=1)),
                ('current', models.BooleanField(default=True)),
                ('seconds', models.FloatField(help_text='From being shown the item to the first answer.', null=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('expert', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='verdicts', to='review.item')),
                ('review', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='verdicts', to='review.review')),
            ],
        ),
        migrations.CreateModel(
            name='Offer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('adjudicating', models.BooleanField(default=False)),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('expert', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('item', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='offers', to='review.item')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('item', 'expert'), name='one_offer_for_an_expert')],
            },
        ),
        migrations.CreateModel(
            name='Study',
            fields=[
                ('review_ptr', models.OneToOneField(auto_created=True, on_delete=django.db.models.deletion.CASCADE, parent_link=True, primary_key=True, serialize=False, to='review.review')),
                ('preset', models.CharField(blank=True, max_length=30)),
                ('population', models.JSONField()),
                ('left_out', models.PositiveIntegerField(default=0, help_text='Items whose verdicts shaped a sampled ranking.')),
                ('stratified', models.BooleanField(default=False, help_text='The random sample is drawn site by site.')),
                ('overlap_share', models.FloatField(default=0)),
                ('overlap_experts', models.PositiveSmallIntegerField(default=2)),
                ('site_counts', models.JSONField(default=dict, help_text='Of the population: {site: count}.')),
                ('value_counts', models.JSONField(default=list, help_text='Of the population: [[variable, {site: {value: count}}]].')),
            ],
            options={
                'constraints': [models.CheckConstraint(condition=models.Q(('overlap_share__range', (0, 1))), name='overlap_is_a_share')],
            },
            bases=('review.review',),
        ),
        migrations.AddField(
            model_name='sample',
            name='study',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='samples', to='review.study'),
        ),
        migrations.CreateModel(
            name='Reviewer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('adjudicates', models.BooleanField(default=False)),
                ('had_seen_scores', models.BooleanField(help_text="Saw the source's rankings, worklists or results before joining.")),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='reviewers', to='review.study')),
            ],
        ),
        migrations.CreateModel(
            name='Worklist',
            fields=[
                ('review_ptr', models.OneToOneField(auto_created=True, on_delete=django.db.models.deletion.CASCADE, parent_link=True, primary_key=True, serialize=False, to='review.review')),
                ('pool_path', models.CharField(blank=True, help_text="The ranking's first items, ready to copy.", max_length=255)),
                ('shown_path', models.CharField(blank=True, help_text='What an expert sees of them.', max_length=255)),
                ('learner_path', models.CharField(blank=True, help_text='What puts them in order.', max_length=255)),
                ('verdicts_since_refill', models.PositiveIntegerField(default=0)),
                ('unqueued', models.JSONField(default=dict, help_text='The items that no refill has copied yet: {site: count}.')),
                ('ranking', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='rankings.ranking')),
            ],
            options={
                'abstract': False,
            },
            bases=('review.review',),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(fields=['review', 'settled_at'], name='review_item_review__5e268b_idx'),
        ),
        migrations.AddConstraint(
            model_name='item',
            constraint=models.UniqueConstraint(fields=('review', 'fingerprint'), name='twins_are_judged_once'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(condition=models.Q(('done', False)), fields=['review', 'position'], name='open_assignments'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(fields=['review', 'done', 'item', 'site', 'round', 'reserved_for'], name='review_assi_review__bc4b8a_idx'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.UniqueConstraint(fields=('item', 'round'), name='one_assignment_for_a_round'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.UniqueConstraint(condition=models.Q(('done', False)), fields=('review', 'expert'), name='an_expert_holds_one_item'),
        ),
        migrations.AddIndex(
            model_name='verdict',
            index=models.Index(fields=['review', 'expert', 'id'], name='review_verd_review__58883b_idx'),
        ),
        migrations.AddConstraint(
            model_name='verdict',
            constraint=models.UniqueConstraint(condition=models.Q(('current', True)), fields=('item', 'expert'), name='one_current_verdict'),
        ),
        migrations.AddConstraint(
            model_name='verdict',
            constraint=models.UniqueConstraint(fields=('item', 'expert', 'revision'), name='one_row_for_a_revision'),
        ),
        migrations.AddConstraint(
            model_name='reviewer',
            constraint=models.UniqueConstraint(fields=('study', 'user'), name='one_row_for_a_reviewer'),
        ),
    ]
