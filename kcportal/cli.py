import gc
import io
import os
import sys

from django.core.management import execute_from_command_line


def collect_garbage_less_often() -> None:
    """Modules and syntax trees are many small objects, which the collector would keep walking."""
    gc.set_threshold(50_000, 20, 20)


def main() -> None:
    collect_garbage_less_often()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kcportal.settings")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # results are data, whatever the locale
    execute_from_command_line()
