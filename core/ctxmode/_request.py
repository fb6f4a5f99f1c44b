"""What one assembly is asked for, and the checks on everything that a user can pass."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ctxmode import _limits
from ctxmode._errors import InputError
from ctxmode._files.reading import plain_text
from ctxmode._vocabulary import ENCODINGS, FORMATS, MODES, one_of

if TYPE_CHECKING:
    from ctxmode._hits.reading import Hit

_CHOICES = {"mode": MODES, "format": FORMATS, "encoding": ENCODINGS}
_TEXTS = ("focus", "diff", "model", "as_of", "selected")
_ENDLESS_RUN = re.compile(rf"(?<!\s)\s{{{_limits.RUN_CHARACTERS}}}|(?<!\S)\S{{{_limits.RUN_CHARACTERS}}}")


@dataclass(frozen=True)
class Request:
    """A task with every setting decided. Its texts are already masked, but for the hits."""

    task: str
    budget: int = 8000
    encoding: str = "o200k_base"
    mode: str = "auto"
    format: str = "markdown"
    only: tuple[str, ...] = ()
    focus: str | None = None
    diff: str | None = None  # the git ref to compare with
    model: str | None = None
    as_of: str | None = None
    selected: str | None = None  # the item that "that one" may mean
    log: str = ""  # a stack trace or log pasted for this task alone
    hits: tuple["Hit", ...] = ()
    min_score: float | None = None  # the threshold for hits, on their retriever's own scale
    warnings: tuple[str, ...] = ()  # what went wrong or was masked on the way here


def checked_settings(given: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that were given a value, in their stored form."""
    settings: dict[str, Any] = {}
    for name, value in given.items():
        if value is None:
            continue
        if name in _CHOICES:
            settings[name] = one_of(_CHOICES[name], value, name)
        elif name == "budget":
            settings[name] = _budget(value)
        elif name == "min_score":
            settings[name] = checked_score(value)
        elif name == "only":
            settings[name] = tuple(map(str, [value] if isinstance(value, str) else value))
        elif name in _TEXTS:
            settings[name] = plain_text(str(value)).strip() or None
        else:
            raise InputError(f"{name!r} is not a setting.")
    return settings


def _budget(value: object) -> int:
    digits = re.fullmatch(
        r"([0-9]{1,12}(?:\.[0-9]{1,3}(?=k)|\.0)?)(k?)", re.sub(r"[,_\s]", "", str(value).lower())
    )
    budget = round(float(digits[1]) * (1000 if digits[2] else 1)) if digits else 0
    if not 0 < budget <= _limits.BUDGET_TOKENS:
        raise InputError(f"The budget must be from 1 to {_limits.BUDGET_TOKENS:,} tokens, not {value!r}.")
    return budget


def checked_score(value: object) -> float:
    """A retriever's score, as any kind of number or its spelling."""
    try:
        score = float(str(value).replace(",", "."))
    except ValueError:
        score = math.nan
    if not math.isfinite(score):
        raise InputError("A score must be a finite number.")
    return score


def checked_text(text: object, what: str, *, may_be_empty: bool = False) -> str:
    """A task, note or turn as plain text, within the limits."""
    if not isinstance(text, str):
        raise InputError(f"The {what} must be text, not {type(text).__name__}.")
    if len(text) > _limits.TEXT_CHARACTERS:
        raise InputError(f"The {what} is over the limit of {_limits.TEXT_CHARACTERS:,} characters.")
    text = plain_text(text).rstrip().lstrip("\n\ufeff")
    if len(text) > _limits.RUN_CHARACTERS and _ENDLESS_RUN.search(text):
        raise InputError(
            f"The {what} has a word or gap over the limit of {_limits.RUN_CHARACTERS:,} characters."
        )
    if not text and not may_be_empty:
        raise InputError(f"The {what} is empty.")
    return text


def checked_session_name(name: object) -> str:
    """Any one line of printable text will do."""
    text = name.strip() if isinstance(name, str) else ""
    if not (text and text.isprintable() and len(text) <= _limits.SESSION_NAME_CHARACTERS):
        raise InputError(
            f"A session's name is one line of 1 to {_limits.SESSION_NAME_CHARACTERS} characters."
        )
    return text
