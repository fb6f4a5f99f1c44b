"""A session, as Python programs see it."""

from collections.abc import Callable, Iterable
from datetime import date, datetime
from typing import TYPE_CHECKING, Any

from ctxmode._api.assembly import Assembly

if TYPE_CHECKING:
    from ctxmode._engine.curation import Curation


class Session:
    """A named line of work, with its own turns, notes, pins and demotions. `Project.session` makes it."""

    def __init__(self, curation: "Curation") -> None:
        self._curation = curation

    @property
    def name(self) -> str:
        """The session's name."""
        return self._curation.name

    def assemble(
        self,
        task: str,
        budget: int | None = None,
        mode: str | None = None,
        *,
        encoding: str | None = None,
        format: str | None = None,
        only: Iterable[str] | None = None,
        focus: str | None = None,
        diff: str | None = None,
        log: str = "",
        model: str | None = None,
        as_of: date | str | None = None,
        candidates: Iterable[Any] | None = None,
        min_score: float | None = None,
    ) -> Assembly:
        """Rank and pack for a task, recording nothing. Raises BudgetError if what is required cannot fit."""
        packed = self._curation.assemble(
            task,
            budget=budget,
            mode=mode,
            encoding=encoding,
            format=format,
            only=only,
            focus=focus,
            diff=diff,
            log=log,
            model=model,
            as_of=as_of,
            candidates=candidates,
            min_score=min_score,
        )
        return Assembly(packed)

    def add_retriever(
        self, search: Callable[[str], Any], *, name: str | None = None, timeout: float = 10
    ) -> None:
        """Have this object call `search(task)` for hits. A failure or timeout becomes a warning."""
        from ctxmode._hits.retrieving import Retriever

        self._curation.add_retriever(Retriever(search, name, timeout))

    def export(self, assembly: Assembly) -> int:
        """Log an assembly as sent, and return its number. It is made again if a chosen file has changed."""
        assembly._packed = self._curation.export(assembly._packed)
        assert assembly._packed.export is not None
        return assembly._packed.export

    def pin(self, *items: str, outline: bool = False) -> None:
        """Put items in every prompt of this session; with `outline`, their signatures only."""
        self._curation.pin(items, outline=outline)

    def demote(self, *items: str) -> None:
        """Keep items out of this session's prompts."""
        self._curation.demote(items)

    def supersede(self, item: str, by: str | None = None, reason: str = "") -> None:
        """Retire an item, for the whole project if it is part of a file."""
        self._curation.supersede([item], by, reason or "")

    def archive(self, *items: str) -> None:
        """Retire items with no replacement."""
        self._curation.archive(items)

    def restore(self, *items: str) -> None:
        """Clear any pin, demotion, supersession or archiving."""
        self._curation.restore(items)

    def tag(
        self,
        item: str,
        *,
        type: str | None = None,
        lifecycle: str | None = None,
        authority: str | None = None,
        keywords: Iterable[str] = (),
    ) -> None:
        """Set an item's tags, and add keywords."""
        words = [keywords] if isinstance(keywords, str) else keywords
        self._curation.tag([item], type, lifecycle, authority, words)

    def note(self, text: str, always: bool = False) -> str:
        """Add a note, a stack trace or a log, and return its id."""
        return str(self._curation.note(text, always=always).events[0].item)

    def add_turn(self, role: str, text: str, at: datetime | str | None = None) -> str:
        """Add a turn to the conversation, and return its id."""
        from ctxmode._conversation.adding import add_turn

        return str(add_turn(self._curation, role, text, at).events[0].item)

    def undo(self) -> None:
        """Take back the session's last decision."""
        self._curation.undo()

    def __repr__(self) -> str:
        return f"<Session {self.name}>"
