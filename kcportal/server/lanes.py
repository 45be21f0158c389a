"""Students' requests wait in lanes of their own, so that a class never holds the staff's threads.

Python runs one thread at a time. So a student's request also lets those of the staff finish first.
"""

from typing import Any

from waitress.task import ThreadedTaskDispatcher

from kcportal.accounts.turns import THREADS

_THREADS_BY_PATH = {"/s/": 1, "/static/": 1, "/lti/": 4}  # a launch may wait for its platform
_SECONDS_TO_GIVE_WAY = 0.2  # at most, so that a long download does not stop a class


class Lanes:
    """Takes the place of waitress's dispatcher, which has one queue for everyone."""

    def __init__(self) -> None:
        self._staff = _dispatcher(THREADS)
        self._students = {path: _dispatcher(size) for path, size in _THREADS_BY_PATH.items()}

    def add_task(self, channel: Any) -> None:
        request = channel.requests[0]
        is_signed_in = "sessionid=" in request.headers.get("COOKIE", "")
        path = getattr(request, "path", "")  # a malformed request has none
        lanes = (lane for start, lane in self._students.items() if path.startswith(start))
        (self._staff if is_signed_in else next(lanes, self._staff)).add_task(channel)

    def shutdown(self) -> None:
        for dispatcher in (self._staff, *self._students.values()):
            dispatcher.shutdown()


def _dispatcher(threads: int) -> ThreadedTaskDispatcher:
    dispatcher = ThreadedTaskDispatcher()
    dispatcher.set_thread_count(threads)
    return dispatcher
