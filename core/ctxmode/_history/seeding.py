"""Puts the demo's drifted conversation in the log."""

import json

from ctxmode._conversation.adding import add_turn
from ctxmode._demo import samples_folder
from ctxmode._engine.curation import Curation
from ctxmode._engine.workspace import Workspace
from ctxmode._log.sessions import session_exists

DRIFTED = "drifted"


def seed_drift(workspace: Workspace) -> None:
    """Replay the sample's chat in its own session, with real exports for its first and last questions."""
    if (
        session_exists(workspace.log, DRIFTED)
        or "docs/risk-v1.md" not in workspace.snapshot.corpus.file_numbers
    ):
        return
    session = Curation(workspace, DRIFTED)
    messages = json.loads((samples_folder() / "payments.chat.json").read_bytes())["messages"]
    questions = [message for message in messages if message["role"] == "user"]
    with workspace.log.writing():
        for message in messages:
            if message in (questions[0], questions[-1]):
                session.export(session.assemble(message["content"]))
            add_turn(session, message["role"], message["content"])
        session.keep_task(questions[-1]["content"])
