import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('extracts', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='FollowUp',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('row', models.PositiveBigIntegerField()),
                ('source_id', models.TextField()),
                ('fingerprint', models.CharField(max_length=16)),
                ('status', models.CharField(choices=[('open', 'Not sent'), ('sent', 'Sent'), ('corrected', 'Corrected'), ('confirmed_at_source', 'Confirmed at source'), ('unresolvable', 'Unresolvable')], max_length=20)),
                ('changed_at', models.DateTimeField()),
                ('extract', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='extracts.extract')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('extract', 'row'), name='one_status_for_a_finding')],
            },
        ),
    ]
