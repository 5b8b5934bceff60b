import django.db.models.deletion
import reviewapp.review.models.packing
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('accounts', '0001_initial'),
        ('review', '0012_handed_rows'),
    ]

    operations = [
        migrations.CreateModel(
            name='FieldNames',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.UUIDField(default=uuid.uuid4, unique=True)),
                ('names', models.JSONField()),
                ('as_list', models.BooleanField(help_text='The plain form is a list of names with values, not a mapping.')),
            ],
        ),
        migrations.RemoveIndex(
            model_name='item',
            name='review_item_review__5e268b_idx',
        ),
        migrations.AddField(
            model_name='study',
            name='discarded',
            field=models.BooleanField(default=False, help_text='It is closed and unseen while a job deletes its rows.'),
        ),
        # The columns stay as they are, and SQLite would copy the whole table for each.
        migrations.SeparateDatabaseAndState(state_operations=[
        migrations.AlterField(
            model_name='item',
            name='compared',
            field=reviewapp.review.models.packing.PackableField(help_text='By field, the values that later extracts are compared with.', null=True),
        ),
        migrations.AlterField(
            model_name='item',
            name='shown',
            field=reviewapp.review.models.packing.PackableField(),
        ),
        migrations.AlterField(
            model_name='item',
            name='variables',
            field=reviewapp.review.models.packing.PackableField(default=dict, help_text='In a study: the value of each variable.'),
        ),
]),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(fields=['review', 'settled_at', 'outcome'], name='review_item_review__cf6d0e_idx'),
        ),
        migrations.AddField(
            model_name='fieldnames',
            name='review',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='field_names', to='review.review'),
        ),
    ]
