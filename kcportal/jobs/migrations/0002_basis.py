from django.db import migrations, models


def fit_arguments_to_functions(apps, schema_editor):
    """A job's arguments are now just those of its function."""
    for job in apps.get_model("jobs", "Job").objects.exclude(state="done"):
        job.arguments.pop("basis", None)
        if "insist" in job.arguments:
            job.arguments["force"] = job.arguments.pop("insist")
        if job.kind == "train":
            versions = apps.get_model("recommendations", "ModelVersion").objects
            active = versions.filter(course=job.course_id, is_active=True).first()
            job.arguments.setdefault("method", active.method if active else "logic")
            job.arguments.setdefault("seed", active.seed if active else 0)
        job.save(update_fields=["arguments"])


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial"), ("recommendations", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="job", name="basis", field=models.CharField(blank=True, max_length=64)
        ),
        migrations.RunPython(fit_arguments_to_functions, migrations.RunPython.noop),
    ]
