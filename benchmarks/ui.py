"""Times the terminal UI on a repository: launch to first frame, and a key press to the frame that answers it.

    python benchmarks/ui.py REPOSITORY [--task TEXT] [--pins N]

The real command runs in a pseudo-terminal of 120 by 40, with its state in a temporary folder, and a frame
counts when its bytes arrive. A pin is answered when the re-packed prompt's token count is drawn. Launches are
compared with an empty Textual app in the same run. The exit status is 1 if pins miss their target.
"""

import argparse
import fcntl
import os
import pty
import re
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

TASK = "QuerySet.bulk_create() crashes on mixed case columns in unique_fields and update_fields"
PIN_TARGET_SECONDS = 0.1
LAUNCHES = 5
EMPTY_APP = """
from textual.app import App
from textual.widgets import Label
class Empty(App):
    def compose(self):
        yield Label("Curate")
Empty().run()
"""
METER = rb"[\d,]+ / [\d,]+"


class Terminal:
    """A command running in a pseudo-terminal."""

    def __init__(self, command: list[str]) -> None:
        self._ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 40, 120, 0, 0))
        environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": "120", "LINES": "40"}
        self._since, self._output = time.perf_counter(), b""
        self._process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)
        os.close(theirs)

    def press(self, keys: bytes) -> None:
        """Let the screen come to rest, then send keys and restart the clock."""
        while select.select([self._ours], [], [], 0.15)[0]:
            os.read(self._ours, 1 << 16)
        self._since, self._output = time.perf_counter(), b""
        os.write(self._ours, keys)

    def seconds_until(self, pattern: bytes) -> float:
        """From the launch or the last key, until this is drawn."""
        while not re.search(pattern, self._output):
            if not select.select([self._ours], [], [], 300)[0]:
                raise TimeoutError(f"{pattern!r} was never drawn")
            self._output += os.read(self._ours, 1 << 16)
        return time.perf_counter() - self._since

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *exception: object) -> None:
        self._process.kill()
        self._process.wait()
        os.close(self._ours)


def report(name: str, seconds: list[float]) -> float:
    """Print the median and the 95th percentile, and return the latter."""
    slow = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    print(f"{name:<38}{statistics.median(seconds) * 1000:>7.0f} ms{slow * 1000:>7.0f} ms{len(seconds):>6}")
    return slow


def main() -> int:
    """Run the benchmark."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("repository", type=Path)
    parser.add_argument("--task", default=TASK)
    parser.add_argument("--pins", type=int, default=60)
    arguments = parser.parse_args()
    empty, first, listed, pins, moves = ([] for _ in range(5))
    with tempfile.TemporaryDirectory() as state:
        ctxmode = [
            str(Path(sys.executable).with_name("ctxmode")),
            "-C",
            str(arguments.repository),
            "--state",
            state,
        ]
        subprocess.run([*ctxmode, "pack", arguments.task, "--dry-run"], check=True, capture_output=True)
        for _ in range(LAUNCHES):
            with Terminal([sys.executable, "-c", EMPTY_APP]) as terminal:
                empty.append(terminal.seconds_until(b"Curate"))
            with Terminal([*ctxmode, "ui", arguments.task]) as terminal:
                first.append(terminal.seconds_until(b"Curate"))
                listed.append(terminal.seconds_until(METER))
        with Terminal([*ctxmode, "ui", arguments.task]) as terminal:
            terminal.seconds_until(METER)
            for _ in range(arguments.pins):
                terminal.press(b"j")
                moves.append(terminal.seconds_until(b"(In|Out): "))
                terminal.press(b"p")
                pins.append(terminal.seconds_until(METER))
                terminal.press(b"z")
                terminal.seconds_until(METER)
    print(f"{'':<38}{'median':>10}{'95th':>10}{'runs':>6}")
    report("An empty Textual app, to first frame", empty)
    report("Launch to first frame", first)
    report("Launch to ranked list, index on disk", listed)
    report("Cursor key to updated pane", moves)
    slow = report("Pin to re-packed frame", pins)
    print(f"First frame, against the empty app's: {statistics.median(first) / statistics.median(empty):.2f}")
    return int(slow > PIN_TARGET_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
