"""The web portal: settings, URLs, the Celery app, and one Django app for each job."""
