"""A limit on how often something happens in this process."""

import threading
import time
from collections.abc import Hashable

from cachetools import TTLCache

_MINUTE = 60
_KEYS_KEPT = 10_000


class Rate:
    def __init__(self, per_minute: int) -> None:
        self.per_minute = per_minute
        self._counts: TTLCache[Hashable, int] = TTLCache(_KEYS_KEPT, _MINUTE)
        self._lock = threading.Lock()

    def allows(self, key: Hashable) -> bool:
        """Count one more for this key, and say whether it is still within the limit."""
        this_minute = key, time.time() // _MINUTE
        with self._lock:
            self._counts[this_minute] = self._counts.get(this_minute, 0) + 1
            return self._counts[this_minute] <= self.per_minute
