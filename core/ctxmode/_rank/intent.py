"""What kind of request a task is, which shifts type weights and how much of the budget is spent."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

_DIAGNOSIS = re.compile(
    r"\b(diagnos\w+|debug\w*|why|investigate|troubleshoot|root cause|crash\w*|fail\w*|traceback"
    r"|time[sd]? ?out)\b|排查|诊断|診斷|为什么|為什麼|为何|报错|報錯|崩溃|失败|失敗|定位",
    re.I,
)
_HOW_TO = re.compile(
    r"^\W*(how (do|can|should|would) (i|we|you|one)|how to)\b"
    r"|^.{0,12}(如何|怎么|怎麼|怎样|怎樣)(?!回事|会|还|又)",
    re.I,
)
_ARITHMETIC = re.compile(
    r"(what is |what's |calculate )?[\d\s.,+*/×÷^()%-]+(=|等于几|等于多少)?\s*[?？]?", re.I
)


@dataclass(frozen=True)
class Intent:
    """`factors` multiply type weights; `share` is how much of the budget recalled items may take."""

    name: str
    why: str
    factors: Mapping[str, float] = field(default_factory=dict)
    share: float = 1.0
    stands_alone: bool = False


def read_intent(task: str) -> Intent:
    """Judged by the first line, where people state what they want."""
    line = task.strip().partition("\n")[0][:500]
    if task.strip() == line and _ARITHMETIC.fullmatch(line) and re.search(r"\d\s*[+*/×÷^-]\s*\(?\d", line):
        return Intent("self-contained", "it is arithmetic", share=0, stands_alone=True)
    if _HOW_TO.search(line):
        return Intent("how-to", "it asks how to do something", {"doc": 1.5}, share=0.75)
    if _DIAGNOSIS.search(line):
        return Intent("diagnosis", "it asks about a failure", {"log": 1.5})
    return Intent("general", "nothing shows that the task stands alone")
