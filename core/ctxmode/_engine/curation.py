"""One session at work: its settings, its assemblies and its exports."""

import dataclasses
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ctxmode._decide.resolving import resolve
from ctxmode._decide.ruling import CHOICES, RETIREMENTS, Ruling
from ctxmode._engine.assembling import assemble
from ctxmode._engine.deciding import Decisions
from ctxmode._engine.packed import Packed
from ctxmode._engine.workspace import Workspace
from ctxmode._errors import InputError, StorageError
from ctxmode._files.writing import write_atomically
from ctxmode._hits.reading import checked_hits
from ctxmode._hits.retrieving import Found, Retriever, retrieve
from ctxmode._index.snapshot import Snapshot
from ctxmode._log.events import PERSON, Entry
from ctxmode._log.exports import store_export
from ctxmode._log.sessions import read_settings, write_settings
from ctxmode._request import Request, checked_settings, checked_text
from ctxmode._sources.diffs import changes_in

_SUFFIXES = {"markdown": "md", "xml": "xml", "openai": "json", "anthropic": "json"}
_FIELDS = {field.name for field in dataclasses.fields(Request)} - {"task"}
# The export has the task and warnings in their own places, and the masked text of the hits that went in.
_UNLOGGED = ("task", "hits", "warnings")


class Curation(Decisions):
    """A flag holds for one call. It beats the session's setting, which beats the manifest's."""

    def __init__(self, workspace: Workspace, name: str = "default", actor: str = PERSON) -> None:
        super().__init__(workspace, name, actor)
        self._retrievers: list[Retriever] = []
        self._retrieved: dict[str, Found] = {}

    def add_retriever(self, retriever: Retriever) -> None:
        """Ask it for hits at each assembly. It replaces one of the same function."""
        self._retrievers = [*(own for own in self._retrievers if own.search != retriever.search), retriever]
        self._retrieved = {}

    def settings(self, snapshot: Snapshot | None = None) -> Request:
        """The settings in force, with the task that was last left in the session."""
        manifest = vars((snapshot or self.workspace.snapshot).manifest)
        stored = read_settings(self.workspace.log, self.name)
        values = {name: value for name, value in manifest.items() if value} | stored
        return Request(
            stored.get("task", ""), **checked_settings({name: values.get(name) for name in _FIELDS})
        )

    def configure(self, **settings: Any) -> None:
        """Change the session's settings. None goes back to the manifest's or the default."""
        changes = dict.fromkeys(settings) | self._checked(settings, self.workspace.snapshot)
        if changes.get("diff"):
            changes_in(self.workspace.snapshot, changes["diff"])
        with self.workspace.log.writing():
            write_settings(self.workspace.log, self.name, changes)
            self.record([Entry("set", None, changes)])

    def keep_task(self, task: str) -> None:
        """Remember the task being typed, for when the session is reopened."""
        text = self.masked(checked_text(task, "task", may_be_empty=True), "the task")[0]
        write_settings(self.workspace.log, self.name, {"task": text})

    def pins(self) -> list[Ruling]:
        """The pins that this session carries."""
        return self.standing().in_force("pin")

    def decisions(self) -> list[dict[str, str | None]]:
        """The rulings in force for this session, as JSON."""
        standing = self.workspace.standing(self.name, self.workspace.recent_snapshot())
        fields = ("kind", "item", "by", "reason", "source")
        return [
            {name: getattr(own, name) for name in fields} for own in standing.in_force(*CHOICES, *RETIREMENTS)
        ]

    def preview(
        self,
        task: str,
        *,
        snapshot: Snapshot | None = None,
        log: str = "",
        candidates: Iterable[Any] | None = None,
        **flags: Any,
    ) -> Packed:
        """Assemble from the files as they were last seen. The task may be empty, and the budget exceeded."""
        snapshot = snapshot or self.workspace.snapshot
        task, warnings = self.masked(checked_text(task, "task", may_be_empty=True), "the task")
        log, more = self.masked(checked_text(log, "log", may_be_empty=True), "the pasted log")
        request = dataclasses.replace(
            self.settings(snapshot), task=task, log=log, **self._checked(flags, snapshot)
        )
        given = [] if candidates is None else checked_hits(candidates)
        hits, problems = self._retrieve(task) if task and request.mode != "off" else ([], [])
        request = dataclasses.replace(request, hits=(*given, *hits), warnings=(*warnings, *more, *problems))
        return self._assemble(request, snapshot)

    def assemble(self, task: str, **flags: Any) -> Packed:
        """A prompt that is ready to export, from the files as they are now."""
        self._retrieved = {}
        packed = self.preview(checked_text(task, "task"), snapshot=self.workspace.recent_snapshot(), **flags)
        if self._changed_files(packed):
            packed = self._assemble(packed.request, self.workspace.refresh())
        return packed.require_fit()

    def export(self, packed: Packed) -> Packed:
        """Log an assembly as sent, and return it numbered. If a chosen file has changed, it is made again."""
        if packed.session != self.name or packed.standing.snapshot.root != self.workspace.root:
            raise InputError(f"That assembly belongs to another session or project ({packed.session}).")
        if not packed.request.task:
            raise InputError("The task is empty.")
        if changed := self._changed_files(packed):
            packed = self._assemble(packed.request, self.workspace.refresh())
            packed.warnings.insert(0, f"Re-assembled, because {', '.join(changed[:5])} changed on disk.")
        packed.require_fit()
        request = {
            name: value for name, value in vars(packed.request).items() if value and name not in _UNLOGGED
        }
        detail = {"request": request, "meter": packed.meter(), "warnings": packed.warnings}
        shape = packed.to_dict()
        for item, candidate in zip(shape["items"], packed.candidates, strict=True):
            item |= {name: getattr(candidate, name) for name in ("outcome", "role", "mark", "head")}
        texts = {candidate.id: candidate.text for candidate in packed.included}
        number = store_export(
            self.workspace.log, self.name, shape, packed.request.task, texts, detail, self.actor
        )
        return dataclasses.replace(packed, export=number)

    def save(self, exported: Packed) -> Path:
        """Write an export to a file under the state folder."""
        file = self.workspace.state / "exports" / f"{exported.export}.{_SUFFIXES[exported.request.format]}"
        try:
            file.parent.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(f"Cannot create {file.parent}: {error.strerror}.") from error
        write_atomically(file, exported.prompt)
        return file

    def _assemble(self, request: Request, snapshot: Snapshot) -> Packed:
        standing = self.workspace.standing(self.name, snapshot, request.as_of)
        packed = assemble(request, self.name, standing, self.workspace.log)
        packed.warnings[:0] = request.warnings
        return packed

    def _retrieve(self, task: str) -> Found:
        """The last answer is kept, because a preview follows every decision."""
        found = self._retrieved.get(task) or retrieve(self._retrievers, task)
        self._retrieved = {task: found}
        return found

    def _changed_files(self, packed: Packed) -> list[str]:
        paths = (candidate.path for candidate in packed.included if candidate.path)
        return self.workspace.changed_since(packed.standing.snapshot, paths)

    def _checked(self, given: dict[str, Any], snapshot: Snapshot) -> dict[str, Any]:
        settings, start = checked_settings(given), self.workspace.start
        if settings.get("only"):
            settings["only"] = tuple(resolve(snapshot, path, start).id for path in settings["only"])
        if settings.get("focus"):
            settings["focus"] = resolve(snapshot, settings["focus"], start, nearest_line=True).id
        return settings
