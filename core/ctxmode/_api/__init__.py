"""The Python door. It loads the engine only when a project is opened, so importing it is quick."""

from ctxmode._api.assembly import Assembly, Item
from ctxmode._api.project import Project, open
from ctxmode._api.session import Session

__all__ = ["Assembly", "Item", "Project", "Session", "open"]
