"""Puts the demo's drifted conversation in the log."""

import json

from ctxmode._conversation.adding import add_turn
from ctxmode._demo import samples_folder
from ctxmode._engine.curation import Curation
from ctxmode._engine.workspace import Workspace
from ctxmode._log.sessions import session_exists

DRIFTED = "drifted"


def seed_drift(workspace: Workspace) -> None:
    """Replay the sample's chat in a session of its own, exporting a real prompt before each answer."""
    if (
        session_exists(workspace.log, DRIFTED)
        or "docs/risk-v1.md" not in workspace.snapshot.corpus.file_numbers
    ):
        return
    session = Curation(workspace, DRIFTED)
    messages = json.loads((samples_folder() / "payments.chat.json").read_bytes())["messages"]
    with workspace.log.writing():
        for message in messages:
            if message["role"] == "user":
                session.export(session.assemble(message["content"]))
                session.keep_task(message["content"])
            add_turn(session, message["role"], message["content"])
