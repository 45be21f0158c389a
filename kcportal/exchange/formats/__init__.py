"""A module for each file format."""

from kcportal.common.errors import Refused
from kcportal.common.text import decode
from kcportal.exchange.formats import json_lines, table
from kcportal.exchange.records import Reading, check_items


def read_course(name: str, data: bytes) -> Reading:
    try:
        text = decode(data)
        module = json_lines if text.lstrip().startswith("{") else table
        reading = check_items(module.read(text))
        if not reading.records:
            first = reading.skipped[:1]
            raise Refused(f"{first[0].source}: {first[0].reason}" if first else "It has no rows.")
    except Refused as reason:
        raise Refused(f"{name} holds no activities. {reason}") from reason
    return reading
