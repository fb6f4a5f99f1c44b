"""Commands that open the engine to other programs."""

import os
import sys
from contextlib import ExitStack

import click

from ctxmode._cli.invocation import Invocation, pass_invocation
from ctxmode._cli.output import say, write_line
from ctxmode._errors import InputError


@click.command()
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65535),
    default=8765,
    show_default=True,
    help="0 takes a free one.",
)
@pass_invocation
def serve(invocation: Invocation, port: int) -> None:
    """Serve the project over HTTP, on this machine only.

    The bearer token comes from CTXMODE_TOKEN, or is generated.
    """
    import secrets

    from ctxmode._extras import require_extra

    require_extra("server")
    from ctxmode._http import server

    given = os.environ.get("CTXMODE_TOKEN", "").strip()
    if not (given.isascii() and given.isprintable()):
        raise InputError("CTXMODE_TOKEN must be printable ASCII, since it travels in a header.")
    token = given or secrets.token_urlsafe(32)
    with server.listen(port) as listener, ExitStack() as cleanup:
        curation, port = invocation.curation(), listener.getsockname()[1]
        if not given:
            file = curation.workspace.state / f"token-{port}"
            file.touch(0o600)
            cleanup.callback(file.unlink, missing_ok=True)
            file.write_text(token)
            # Output that is not a terminal tends to end up in a log.
            say(f"The token is in {file}" + (f"\nToken: {token}" if sys.stderr.isatty() else ""))
        say(f"Serving {curation.workspace.root}. The routes are listed at /docs; Ctrl+C stops.")
        write_line(f"http://127.0.0.1:{port}")
        server.serve(curation, token, listener)


@click.command()
@pass_invocation
def mcp(invocation: Invocation) -> None:
    """Serve the session to a coding agent, over MCP on stdio."""
    from ctxmode._extras import require_extra

    require_extra("mcp")
    from ctxmode._log.events import AGENT
    from ctxmode._mcp import server

    # Indexing waits for the first call, because clients give a server only seconds to start.
    curation = invocation.curation(indexed=False)
    curation.actor = AGENT
    server.serve(curation)


COMMANDS = (serve, mcp)
