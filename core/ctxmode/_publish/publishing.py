"""Carries out a plan, as one logged step that `undo` takes back."""

from ctxmode._engine.deciding import Decisions
from ctxmode._files.locate import MANIFEST_NAME
from ctxmode._log.events import Entry, Event
from ctxmode._manifest.publications import replace_manifest
from ctxmode._plurals import counted
from ctxmode._publish.planning import Plan


def publish(decisions: Decisions, plan: Plan) -> Event:
    """Write the manifest. It is refused if the file is no longer the one that the plan started from."""
    workspace, numbers = decisions.workspace, [event.id for event in plan.events]
    summary = f"Published {counted(len(numbers), 'decision')} to" if numbers else "Wrote"
    detail = {"summary": f"{summary} {MANIFEST_NAME}", "before": plan.before, "after": plan.after}
    with workspace.log.writing():
        (event,) = decisions.record(
            [Entry("publish", MANIFEST_NAME, detail | {"events": numbers}, "project")]
        )
        replace_manifest(workspace.root, plan.before, plan.after)
    return event
