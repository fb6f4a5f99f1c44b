"""See and decide what a language model sees, and remember what it saw.

The names in `__all__` are the whole public interface.
"""

from ctxmode._api import Assembly, Item, Project, Session, open
from ctxmode._errors import (
    BudgetError,
    CtxmodeError,
    InputError,
    ManifestError,
    StorageError,
    UnknownItemError,
)

__all__ = [
    "Assembly",
    "BudgetError",
    "CtxmodeError",
    "InputError",
    "Item",
    "ManifestError",
    "Project",
    "Session",
    "StorageError",
    "UnknownItemError",
    "open",
]
