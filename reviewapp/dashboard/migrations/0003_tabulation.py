import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('dashboard', '0002_report_edition'),
        ('jobs', '0001_initial'),
        ('review', '0013_packed_items'),
    ]

    operations = [
        migrations.CreateModel(
            name='Tabulation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('folder', models.CharField(blank=True, help_text='Empty until they are written.', max_length=255)),
                ('format', models.PositiveSmallIntegerField()),
                ('job', models.ForeignKey(help_text='Unless the draw wrote them.', null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='jobs.job')),
                ('study', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='tabulation', to='review.study')),
            ],
        ),
    ]
