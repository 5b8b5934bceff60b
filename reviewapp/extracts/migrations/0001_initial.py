import django.db.models.deletion
import django.utils.timezone
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('jobs', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Source',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('public_id', models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('name', models.CharField(max_length=200)),
                ('kind_name', models.CharField(max_length=30)),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='SourceSettings',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('version', models.PositiveIntegerField()),
                ('values', models.JSONField(help_text='Only the kind knows their shape.')),
                ('sites', models.JSONField(help_text='The code prefixes of each site, by its slug.')),
                ('read_options', models.JSONField(default=dict, help_text='What an admin settled about reading the files.')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('source', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='settings_versions', to='extracts.source')),
            ],
        ),
        migrations.CreateModel(
            name='Extract',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('public_id', models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('name', models.CharField(max_length=255)),
                ('sha256', models.CharField(db_index=True, max_length=64)),
                ('tables', models.JSONField(help_text='The storage path of each named table.')),
                ('indexes', models.JSONField(help_text='The storage paths of its index, by the version of the settings.')),
                ('item_count', models.PositiveBigIntegerField()),
                ('site_counts', models.JSONField(help_text='By slug, under the current settings.')),
                ('attributes', models.JSONField(help_text='What a filter can choose from: [{name, values: [[value, count]]}].')),
                ('report', models.JSONField(default=dict, help_text='Accounts for every row of its `files`.')),
                ('notes', models.JSONField(default=list, help_text='Messages about its values, under the current settings.')),
                ('profile', models.JSONField(help_text='Only the kind knows its shape.', null=True)),
                ('sketch', models.JSONField(default=list, help_text='Its smallest fingerprints, to tell where else its items are.')),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('job', models.ForeignKey(help_text='Applies changed settings.', null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='jobs.job')),
                ('source', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='extracts', to='extracts.source')),
                ('settings', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='extracts.sourcesettings')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Upload',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('public_id', models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('name', models.CharField(max_length=255)),
                ('files', models.JSONField(default=list, help_text='The name and storage path of each.')),
                ('size', models.PositiveBigIntegerField()),
                ('sha256', models.CharField(blank=True, max_length=64)),
                ('source_name', models.CharField(max_length=200)),
                ('kind_name', models.CharField(max_length=30)),
                ('options', models.JSONField(default=dict)),
                ('at_once', models.BooleanField(help_text='Import without a preview, if nothing speaks against it.')),
                ('question', models.JSONField(null=True)),
                ('preview', models.CharField(blank=True, help_text='Its storage path.', max_length=200)),
                ('accepted', models.JSONField(help_text='The settings to import with.', null=True)),
                ('touched_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('extract', models.OneToOneField(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='extracts.extract')),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='jobs.job')),
                ('source', models.ForeignKey(help_text='None for a new one.', null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='extracts.source')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='BlindingLock',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('study_id', models.UUIDField()),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='blinding_locks', to=settings.AUTH_USER_MODEL)),
                ('extract', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='extracts.extract')),
                ('source', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='extracts.source')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('study_id', 'user', 'source'), name='one_lock_a_source')],
            },
        ),
        migrations.AddConstraint(
            model_name='sourcesettings',
            constraint=models.UniqueConstraint(fields=('source', 'version'), name='one_row_for_a_settings_version'),
        ),
    ]
