import os

from celery import Celery
from celery.signals import worker_init

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kcportal.settings")
app = Celery("kcportal")
app.config_from_object("django.conf:settings", namespace="CELERY")


@worker_init.connect
def poll_the_embedded_broker_often(**_: object) -> None:
    from kombu.transport.sqlalchemy import Transport

    # As a transport option, this would be passed on to SQLAlchemy and crash the worker.
    Transport.polling_interval = 0.1
