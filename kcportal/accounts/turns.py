"""No one person can occupy all of a web process's threads, or all of its processor time."""

import threading
from collections import defaultdict

from django.core.signals import request_finished, request_started
from django.dispatch import receiver

from kcportal.accounts.models import User

THREADS = 24
MOST_HELD = THREADS // 2  # by one person's requests, running or waiting
MOST_RUNNING = 2

_queues: dict[int, list[threading.Thread]] = defaultdict(list)  # by user, in order of arrival
_changed = threading.Condition()


def take_turn(user: User) -> bool:
    """Wait until this request may run. False, at once, if too many are waiting already."""
    thread = threading.current_thread()
    with _changed:
        queue = _queues[user.pk]
        if thread not in queue:
            if len(queue) >= MOST_HELD:
                return False
            queue.append(thread)
        _changed.wait_for(lambda: thread in queue[:MOST_RUNNING])
    return True


@receiver([request_started, request_finished])
def end_turn(**_: object) -> None:
    """Let the person's next request run.

    A request finishes when its last byte is written, so a download keeps its turn.
    """
    thread = threading.current_thread()
    with _changed:
        for queue in _queues.values():
            if thread in queue:
                queue.remove(thread)
        _changed.notify_all()
