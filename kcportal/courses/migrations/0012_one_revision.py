from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("courses", "0011_blocks_and_output")]

    operations = [
        migrations.RemoveField(model_name="course", name="revision"),
        migrations.RenameField(model_name="course", old_name="stamp", new_name="revision"),
    ]
