"""A project whose log is a throwaway, so that cases leave no trace in the user's."""

import copy
import dataclasses
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from ctxmode._conversation.adding import add_turn
from ctxmode._engine.curation import Curation
from ctxmode._engine.packed import Packed
from ctxmode._engine.workspace import Workspace
from ctxmode._eval.cases import Case
from ctxmode._index.corpus import Corpus
from ctxmode._index.snapshot import Snapshot
from ctxmode._log.database import Log
from ctxmode._log.events import Entry


class Rehearsal:
    """Shares the project's index, manifest and project-wide decisions, and nothing of any session."""

    def __init__(self, workspace: Workspace, snapshot: Snapshot) -> None:
        self.workspace, self.snapshot = workspace, snapshot
        self._staged = 0

    def stage(self, case: Case) -> Curation:
        """A new session that holds the case's turns, beside one that holds its other turns."""
        self._staged += 1
        session, other = (Curation(self.workspace, f"{name} {self._staged}") for name in ("case", "other"))
        # One person's profile would make the figures differ from machine to machine.
        session.record([Entry("demote", "profile", {}, "session")])
        for curation, turns in ((other, case.other_turns), (session, case.turns)):
            for turn in turns:
                add_turn(curation, *turn)
        return session

    def assemble(self, session: Curation, case: Case, flags: dict[str, Any]) -> Packed:
        """The case's prompt. A flag beats the case's own setting."""
        settings = case.settings | {name: value for name, value in flags.items() if value is not None}
        # Texts are looked for in the prompt, where JSON would escape them.
        return session.preview(case.task, snapshot=self.snapshot, log=case.log, format="markdown", **settings)


@contextmanager
def rehearsal(workspace: Workspace, hidden: Iterable[Path]) -> Iterator[Rehearsal]:
    """The `hidden` files are never recalled."""
    snapshot = _hiding(workspace.snapshot, hidden)
    shared = workspace.log.rows(
        "select id, at, kind, item, detail, actor from events where scope = 'project' and undone_by is null"
    )
    with (
        tempfile.TemporaryDirectory(prefix="ctxmode-") as folder,
        closing(Log(Path(folder, "log.db"))) as log,
    ):
        twin = copy.copy(workspace)
        twin.log, twin.start = log, workspace.root
        # One transaction, or every turn would wait for the disk.
        with log.writing() as db:
            for row in shared:
                db.execute(
                    "insert into events (id, at, kind, item, detail, actor, session, scope) "
                    "values (?, ?, ?, ?, ?, ?, '', 'project')",
                    row,
                )
            yield Rehearsal(twin, snapshot)


def _hiding(snapshot: Snapshot, files: Iterable[Path]) -> Snapshot:
    """Out of the corpus altogether, since their words would also change how rare each term looks."""
    root, corpus = snapshot.root, snapshot.corpus
    hidden = {file.relative_to(root).as_posix() for file in files if file.is_relative_to(root)}
    holdings = {
        record.path: (segment, number)
        for segment in set(corpus._homes)
        for number, record in enumerate(segment.files)
        if record.path in corpus.file_numbers
        and corpus.files[corpus.file_numbers[record.path]] is record
        and record.path not in hidden
    }
    return dataclasses.replace(snapshot, corpus=Corpus(holdings), _known={})
