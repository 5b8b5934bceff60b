import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('extracts', '0004_upload_given'),
        ('review', '0002_withdraw_early_disputes'),
    ]

    operations = [
        migrations.CreateModel(
            name='Standing',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('row', models.PositiveBigIntegerField()),
                ('record_id', models.TextField(help_text='Empty for a record that only its values identify.')),
                ('namesakes', models.JSONField(default=list, help_text='For each other record with this id, the values that differ.')),
                ('withdrawn_at', models.DateTimeField(help_text='An answer that is older than this does not count.', null=True)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name='item',
            name='twins_are_judged_once',
        ),
        migrations.AddField(
            model_name='item',
            name='compared',
            field=models.JSONField(help_text='By field, the values that later extracts are compared with.', null=True),
        ),
        migrations.AddField(
            model_name='item',
            name='marked',
            field=models.JSONField(default=list, help_text='The fields that the experts who gave that answer marked.'),
        ),
        migrations.AddField(
            model_name='item',
            name='reopened',
            field=models.BooleanField(default=False, help_text='A verdict was withdrawn, so a new item takes its place.'),
        ),
        migrations.AddField(
            model_name='item',
            name='unasked_alike',
            field=models.JSONField(default=dict, help_text='In a worklist: how many of those no other review has answered, as {site: count}.'),
        ),
        migrations.AddField(
            model_name='verdict',
            name='batch',
            field=models.UUIDField(db_index=True, help_text='Shared by the verdicts of one answer in bulk.', null=True),
        ),
        migrations.AlterField(
            model_name='item',
            name='fingerprint',
            field=models.CharField(max_length=16),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(fields=['review', 'pattern'], name='review_item_review__edde49_idx'),
        ),
        migrations.AddConstraint(
            model_name='item',
            constraint=models.UniqueConstraint(condition=models.Q(('reopened', False)), fields=('review', 'fingerprint'), name='twins_are_judged_once'),
        ),
        migrations.AddField(
            model_name='standing',
            name='extract',
            field=models.ForeignKey(help_text='The first that has the record.', on_delete=django.db.models.deletion.CASCADE, related_name='+', to='extracts.extract'),
        ),
        migrations.AddField(
            model_name='standing',
            name='item',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='standings', to='review.item'),
        ),
    ]
