"""Makes an old export again from today's project, in its own session or a new one."""

from typing import Any

from ctxmode._decide.targets import locate
from ctxmode._engine.curation import Curation
from ctxmode._engine.packed import Packed
from ctxmode._engine.sessions import fork_session, free_name
from ctxmode._engine.workspace import Workspace
from ctxmode._log.exports import Export, export_event
from ctxmode._log.sessions import write_settings

_SETTINGS = ("budget", "encoding", "format", "mode", "only", "focus", "diff", "model", "as_of")


def reassemble(workspace: Workspace, export: Export) -> Packed:
    """The same task and settings, with today's files, decisions and turns. It records nothing."""
    log = export.detail["request"].get("log", "")
    return Curation(workspace, export.session).assemble(export.task, log=log, **_settings(workspace, export))


def fork(workspace: Workspace, export: Export, name: str | None = None) -> Curation:
    """A new session with the task, settings, turns and decisions that the export's session had then."""
    log, settings = workspace.log, _settings(workspace, export)
    with log.writing():
        forked = Curation(workspace, free_name(log, f"export-{export.id}") if name is None else name)
        fork_session(log, export.session, forked.name, export_event(log, export))
        write_settings(log, forked.name, dict.fromkeys(_SETTINGS) | settings | {"task": export.task})
    return forked


def _settings(workspace: Workspace, export: Export) -> dict[str, Any]:
    """The export's settings, less a focus or folder that is gone."""
    snapshot, request = workspace.recent_snapshot(), export.detail["request"]
    settings = {name: request[name] for name in _SETTINGS if name in request}
    settings["only"] = [item for item in request.get("only", ()) if locate(snapshot, item)]
    if not locate(snapshot, settings.get("focus") or "."):
        settings["focus"] = None
    return settings
