"""The project and session that one command line names."""

import sys
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ctxmode._cli.output import progress_bar
from ctxmode._tokens import load_in_background
from ctxmode._vocabulary import ENCODINGS

if TYPE_CHECKING:
    from ctxmode._engine.curation import Curation
    from ctxmode._engine.workspace import Workspace


class Invocation(AbstractContextManager["Invocation"]):
    """`session` is None unless --session was given."""

    def __init__(self, folder: Path, state: Path | None, session: str | None) -> None:
        self.folder, self.state, self.session = folder, state, session

    @cached_property
    def workspace(self) -> "Workspace":
        """The project, with its log open and its index untouched."""
        from ctxmode._engine.workspace import Workspace

        return Workspace(self.folder, self.state)

    def indexed(self) -> "Workspace":
        """The project, with its index brought up to date."""
        with progress_bar("Indexing") as progress:
            self.workspace.refresh(progress)
        return self.workspace

    def curation(self, *, indexed: bool = True) -> "Curation":
        """The session to work in."""
        from ctxmode._engine.curation import Curation

        curation = Curation(self.workspace, "default" if self.session is None else self.session)
        if "encoding" in (flags := click.get_current_context().params):
            load_in_background(flags["encoding"] or ENCODINGS[0])
        if indexed:
            self.indexed()
        return curation

    def __exit__(self, *exception: object) -> None:
        if "workspace" in vars(self):
            self.workspace.close()


pass_invocation = click.make_pass_decorator(Invocation)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def text_argument(value: str, what: str) -> str:
    """The argument itself, or standard input for `-`."""
    from ctxmode._files.reading import read_input
    from ctxmode._limits import TEXT_CHARACTERS

    # No encoding needs more than four bytes for a character, so an endless stream is refused too.
    return read_input(sys.stdin.buffer.read(4 * TEXT_CHARACTERS + 5), what) if value == "-" else value
