"""The `ctxmode` command: the engine's command line, plus the commands that open the UI."""

from ctxmode._cli import cli


def main() -> None:
    """Run the command line."""
    cli(prog_name="ctxmode")
