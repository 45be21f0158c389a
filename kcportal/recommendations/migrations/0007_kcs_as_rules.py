import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("recommendations", "0006_verdict")]

    operations = [
        migrations.RenameModel("SkillEdit", "KcEdit"),
        migrations.AlterField(
            "kcedit",
            "course",
            models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="kc_edits",
                to="courses.course",
            ),
        ),
        migrations.AddField("kcedit", "split_from", models.CharField(blank=True, max_length=40)),
        migrations.AddField("activityvector", "kc_shares", models.JSONField(default=dict)),
    ]
