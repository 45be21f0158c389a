"""Python runs one thread at a time, so work for students pauses while the staff wait for a page."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

# So students keep a tenth of the processor, even during a long download.
_PAUSE_FOR_A_SECONDS_WORK = 9

_ahead: set[int] = set()  # the threads that have precedence
_changed = threading.Condition()
_own = threading.local()


@contextmanager
def precedence() -> Iterator[None]:
    with _changed:
        _ahead.add(threading.get_ident())
    try:
        yield
    finally:
        with _changed:
            _ahead.remove(threading.get_ident())
            _changed.notify_all()


def give_way() -> None:
    """Pause until the threads that have precedence are done. Hold no lock that they may need."""
    worked = time.thread_time() - getattr(_own, "resumed_at", 0)
    with _changed:
        if threading.get_ident() not in _ahead:
            _changed.wait_for(lambda: not _ahead, _PAUSE_FOR_A_SECONDS_WORK * worked)
    _own.resumed_at = time.thread_time()
