"""Students' requests wait in lanes of their own, so that a class holds no thread of the staff."""

from typing import Any, NamedTuple

from waitress.task import ThreadedTaskDispatcher

from kcportal.accounts.turns import THREADS
from kcportal.common.precedence import give_way, precedence

_THREADS_BY_PATH = {"/s/": 2, "/static/": 1, "/hint/": 1, "/api/v1/hints/": 1}
_THREADS_BY_PATH["/lti/"] = 4  # a launch may wait for its platform


class _Task(NamedTuple):
    channel: Any  # a connection, with a request that has arrived whole
    is_a_students: bool

    def service(self) -> None:
        if self.is_a_students:
            give_way()
            self.channel.service()
        else:
            with precedence():
                self.channel.service()

    def cancel(self) -> None:
        self.channel.cancel()


class Lanes:
    """Takes the place of waitress's dispatcher, which has one queue for everyone."""

    def __init__(self) -> None:
        self._staff = _dispatcher(THREADS)
        self._students = {path: _dispatcher(size) for path, size in _THREADS_BY_PATH.items()}

    def add_task(self, channel: Any) -> None:
        lane = self._lane_of(channel.requests[0])
        lane.add_task(_Task(channel, is_a_students=lane is not self._staff))

    def _lane_of(self, request: Any) -> ThreadedTaskDispatcher:
        if request.error or "sessionid=" in request.headers.get("COOKIE", ""):
            return self._staff
        lanes = (lane for start, lane in self._students.items() if request.path.startswith(start))
        return next(lanes, self._staff)

    def shutdown(self) -> None:
        for dispatcher in (self._staff, *self._students.values()):
            dispatcher.shutdown()


def _dispatcher(threads: int) -> ThreadedTaskDispatcher:
    dispatcher = ThreadedTaskDispatcher()
    dispatcher.set_thread_count(threads)
    return dispatcher
