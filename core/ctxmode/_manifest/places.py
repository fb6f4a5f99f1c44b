"""Finds the line on which a value stands in the manifest."""

import json
import re

from ctxmode._files.locate import MANIFEST_NAME

Place = tuple[str | int, ...]

_GAP = re.compile(r"[\s,:]*")
_read_value = json.JSONDecoder().raw_decode


def describe(text: str, place: Place) -> str:
    """Such as `context-manifest.json, line 7, tags[0].authority`."""
    at = _skip(text, 0)
    for step in place:
        inner = _step_into(text, at, step)
        if inner is None:
            break
        at = inner
    route = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in place).lstrip(".")
    line = text.count("\n", 0, at) + 1
    return f"{MANIFEST_NAME}, line {line}, {route}"


def _step_into(text: str, start: int, step: str | int) -> int | None:
    if text[start] not in "[{":
        return None
    at, position = _skip(text, start + 1), 0
    while text[at] not in "]}":
        key: object = position
        if text[start] == "{":
            key, end = _read_value(text, at)
            at = _skip(text, end)
        if str(key).lower() == str(step).lower():
            return at
        at, position = _skip(text, _read_value(text, at)[1]), position + 1
    return None


def _skip(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at
