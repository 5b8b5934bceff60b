from django.db import migrations


class Migration(migrations.Migration):
    """Names the files whose first items `upgrading.list_old_rankings` is to move into the database."""

    dependencies = [("rankings", "0002_listing")]

    operations = [
        migrations.RunSQL(
            "UPDATE rankings_ranking SET old_scores_path = scores_path WHERE listing_id IS NULL",
            migrations.RunSQL.noop,
        )
    ]
