"""When a turn was said: read from what a caller gives, and spelled out so that a task can name the day."""

import re
from datetime import UTC, date, datetime, time
from functools import lru_cache

from ctxmode._errors import InputError
from ctxmode._log.database import now

_MONTHS = "January February March April May June July August September October November December"
_CHINESE_DATE = re.compile(r"(\d{4}) ?年 ?(\d\d?) ?月 ?(\d\d?) ?[日号]")
_LONGEST_TIME = 80


def stored_time(at: object) -> str:
    """A time as the log writes it, in the zone that it was given in. With no zone, it is this machine's."""
    if at is None:
        return now()
    try:
        moment = _parsed(at) if isinstance(at, str) else at
        if isinstance(moment, int | float) and not isinstance(moment, bool):
            moment = datetime.fromtimestamp(moment, UTC)
        if isinstance(moment, date):
            moment = moment if isinstance(moment, datetime) else datetime.combine(moment, time())
            return (moment if moment.tzinfo else moment.astimezone()).isoformat(timespec="seconds")
    except InputError:
        raise
    except (ValueError, OverflowError, OSError):
        pass
    raise InputError(
        f"{str(at)[:_LONGEST_TIME]!r} is not a time. Write it like 2025-03-14 or 2025-03-14 09:30."
    )


def _parsed(text: str) -> datetime | None:
    from dateutil.parser import parse

    if len(text) > _LONGEST_TIME:
        return None
    text = _CHINESE_DATE.sub(r"\1-\2-\3 ", text).strip()
    # A text that leaves out the year or the day would take it from the default.
    first, second = (parse(text, default=datetime(year, 1, day)) for year, day in ((2000, 1), (2004, 2)))
    if first != second:
        return None
    if not re.match(r"\d{4}", text) and parse(text, dayfirst=True) != first:
        raise InputError(
            f"In {text!r} the day and the month could be either way round. Write the year first."
        )
    return first


@lru_cache(maxsize=1000)
def day_in_words(day: str) -> str:
    """`2023-05-08` as people write it in English and in Chinese."""
    year, month, number = map(int, day.split("-"))
    return f"{number} {_MONTHS.split()[month - 1]} {year}"
