"""Loads its own `ctxmode serve` on loopback, and checks that sessions stay apart and no write is lost.

python benchmarks/http_load.py PROJECT [--clients 50] [--rounds 5]
"""

import argparse
import json
import os
import re
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

import psutil

TASKS = (
    "Add an idempotency check to the payment callback",
    "Why does the request time out when the cache is cold?",
    "Validate the email field before the model is saved",
    "Write a test for the signature check",
    "How do I configure the database connection?",
)


class Client:
    """One connection, working in a session of its own."""

    def __init__(self, address: str, token: str, session: str) -> None:
        self.address, self.session = address, session
        self.headers = {"Authorization": f"Bearer {token}"}
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.leaks = self.lost = 0

    def work(self, rounds: int) -> None:
        """Each round is a question, an export and an answer. Afterwards every write is read back."""
        self.connection = HTTPConnection(self.address, timeout=300)
        turns, exports = [], []
        for at in range(rounds):
            task = f"{TASKS[at % len(TASKS)]} (mark {self.session} {at})"
            exports.append(self.call("assemble", task=task)["export"])
            for role in ("user", "assistant"):
                turns.append(f"mark {self.session} {at}, as {role}")
                self.call("turns", role=role, text=turns[-1])
        self.lost += len(set(turns) - {turn["text"] for turn in self.call("turns")["turns"]})
        self.lost += len(set(exports) - {export["export"] for export in self.call("exports")["exports"]})
        self.connection.close()

    def call(self, route: str, **body: str) -> dict:
        """POST with a body, GET without."""
        started = time.perf_counter()
        if body:
            sent = json.dumps(body | {"session": self.session}).encode()
            self.connection.request("POST", f"/v1/{route}", sent, self.headers)
        else:
            self.connection.request("GET", f"/v1/{route}?session={self.session}", None, self.headers)
        response = self.connection.getresponse()
        text = response.read().decode()
        self.seconds[route if body else "read"].append(time.perf_counter() - started)
        if response.status != 200:
            raise SystemExit(f"{route}: {response.status} {text}")
        self.leaks += bool(set(re.findall(r"mark (load-\d+-\d+)", text)) - {self.session})
        return json.loads(text)


def measure(address: str, token: str, server: psutil.Process, count: int, rounds: int) -> tuple[str, int]:
    """One row of the table, and the number of faults."""
    clients = [Client(address, token, f"load-{count}-{at}") for at in range(count)]
    started, spent = time.perf_counter(), sum(server.cpu_times()[:4])
    with ThreadPoolExecutor(count) as pool:
        list(pool.map(lambda client: client.work(rounds), clients))
    elapsed, spent = time.perf_counter() - started, sum(server.cpu_times()[:4]) - spent
    requests = sum(len(times) for client in clients for times in client.seconds.values())
    cells = [count, requests, f"{requests / elapsed:.0f}", f"{count * rounds / elapsed:.1f}"]
    for route in ("assemble", "turns"):
        times = [seconds for client in clients for seconds in client.seconds[route]]
        cuts = statistics.quantiles(times, n=20, method="inclusive")
        cells.append(f"{cuts[9] * 1000:,.0f} / {cuts[18] * 1000:,.0f}")
    leaks, lost = sum(client.leaks for client in clients), sum(client.lost for client in clients)
    cells += [f"{spent * 1000 / (count * rounds):.0f}", leaks, lost]
    return f"| {' | '.join(map(str, cells))} |", leaks + lost


def main() -> None:
    """Print a table for one client and for many, and fail on any leak or lost write."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project")
    parser.add_argument("--clients", type=int, default=50, choices=range(2, 201), metavar="2-200")
    parser.add_argument("--rounds", type=int, default=5, choices=range(2, 26), metavar="2-25")
    options, token = parser.parse_args(), secrets.token_hex()
    with tempfile.TemporaryDirectory() as state:
        program = Path(sys.executable).with_name("ctxmode")
        command = [program, "-C", options.project, "--state", state, "serve", "--port", "0"]
        environment = os.environ | {"CTXMODE_TOKEN": token}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
            try:
                if not (address := process.stdout.readline().strip().removeprefix("http://")):
                    raise SystemExit("The server did not start.")
                server = psutil.Process(process.pid)
                Client(address, token, "warm-up").work(len(TASKS))
                runs = (1, 2 * len(TASKS)), (options.clients, options.rounds)
                rows, faults = zip(*(measure(address, token, server, *run) for run in runs), strict=True)
                memory = server.memory_info().rss
            finally:
                process.terminate()
    print(
        "| Clients | Requests | Requests/s | Exports/s | Export ms, p50 / p95 | Turn ms, p50 / p95 "
        "| Server CPU ms a round | Leaks | Lost writes |\n" + "|---" * 9 + "|"
    )
    print(*rows, f"\nServer memory: {memory / 1e6:.0f} MB", sep="\n")
    sys.exit(bool(sum(faults)))


if __name__ == "__main__":
    main()
