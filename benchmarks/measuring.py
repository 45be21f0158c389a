"""A portal with a course of a given size, and clocks for its commands."""

import json
import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from tests.portal import Portal

COURSE = "ours"


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:.0f} MB"


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def cost_of(portal: Portal, *arguments: object) -> Cost:
    """Of a whole command, with starting Python."""
    start = time.perf_counter()
    log = portal.folder / "command.log"
    command = [*portal.program, *map(str, arguments)]
    with log.open("w") as errors:
        process = subprocess.Popen(
            command, env=portal.environment, stdout=subprocess.DEVNULL, stderr=errors
        )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, log.read_text()[-2000:]
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def inside(portal: Portal, module: str, function: str, *arguments: object) -> Any:
    """The result of a function of this package, run in a process of the portal."""
    call = f"from benchmarks.{module} import {function} as f; print(json.dumps(f(*{arguments!r})))"
    return json.loads(portal.python(f"import json; {call}").splitlines()[-1])


def write_rows(path: Path, rows: list[dict[str, str]]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
