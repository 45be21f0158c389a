import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("audits", "0001_initial")]

    operations = [
        migrations.RenameModel("Handout", "Assignment"),
        *(
            migrations.AlterField(
                "assignment",
                name,
                models.ForeignKey(
                    target, django.db.models.deletion.CASCADE, related_name="assignments"
                ),
            )
            for name, target in [("course", "courses.course"), ("judge", settings.AUTH_USER_MODEL)]
        ),
    ]
