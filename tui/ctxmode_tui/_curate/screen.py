"""The Curate screen."""

from ctxmode_tui._shell.screen import BaseScreen


class CurateScreen(BaseScreen):
    """Opens the project."""

    def __init__(self, task: str | None) -> None:
        super().__init__()
        self.task_text = task or ""

    def on_mount(self) -> None:
        self.engine(self.app.open_project)

    def go_to(self, session: str | None, task: str | None, item: str | None) -> None:
        """Change the session or the task."""
        from ctxmode._engine.curation import Curation

        self.app.curation = Curation(self.app.workspace, session or self.app.session_name)
        self.task_text = self.task_text if task is None else task

    def keep_task(self) -> None:
        """Remember the task."""
