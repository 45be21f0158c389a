from django.db import migrations, models


def date_closed_assignments(apps, schema_editor):
    closed = apps.get_model("audits", "Assignment").objects.filter(is_open=False)
    closed.update(closed_at=models.F("handed_at"))


class Migration(migrations.Migration):
    dependencies = [("audits", "0002_assignment")]

    operations = [
        migrations.SeparateDatabaseAndState(
            database_operations=[migrations.AlterModelTable("Verdict", "recommendations_verdict")],
            state_operations=[migrations.DeleteModel("Verdict")],
        ),
        migrations.AddField("assignment", "closed_at", models.DateTimeField(null=True)),
        migrations.RunPython(date_closed_assignments, migrations.RunPython.noop),
    ]
