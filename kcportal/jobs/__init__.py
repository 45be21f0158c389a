"""Background work. A row holds the truth about a job, and Celery only carries its number."""
