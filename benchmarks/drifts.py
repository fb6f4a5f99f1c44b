"""Does `trace` put the true source of a planted drift first, and give an invented claim none?

    python benchmarks/drifts.py CASES.jsonl RELEASES_FOLDER [--misses HALF]

Each project is one release's code beside another's documentation. Every case exports a prompt in a session of
its own, with the true source pinned among what ranking chose. The answer is then traced across the whole log,
without being recorded as a turn. A case has `task`, `answer`, `kind`, `half`, the folders `code` and `docs`,
and unless it is invented, the source's `path` and a `needle` of its text. `restated` is a second document
that states the same fact; where that is the true source, `path` is "restated".
"""

import argparse
import json
import shutil
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from ctxmode._engine.curation import Curation
from ctxmode._engine.workspace import Workspace
from ctxmode._history.trace import trace

_LEFT_OUT = shutil.ignore_patterns("locale", "tests", "images", "_static", "releases", "whats_new", "*.gz")


def plant(root: Path, releases: Path, cases: list[dict]) -> Workspace:
    """A project whose log has one export for each case."""
    for folder in (cases[0]["code"], cases[0]["docs"]):
        shutil.copytree(releases / folder, root / Path(folder).name, ignore=_LEFT_OUT)
    (root / "wiki").mkdir()
    for number, case in enumerate(cases):
        if case["restated"]:
            (root / f"wiki/page{number}.md").write_text(case["restated"])
        if case["path"] == "restated":
            case["path"] = f"wiki/page{number}.md"
    workspace = Workspace(root)
    corpus = workspace.snapshot.corpus
    for number, case in enumerate(cases):
        session = Curation(workspace, f"case-{number}")
        if case["path"]:
            items = corpus.items_of(corpus.file_numbers[case["path"]])
            session.pin([next(corpus.item_id(i) for i in items if case["needle"] in corpus.piece(i).text)])
        if case["restated"]:
            session.pin([f"wiki/page{number}.md"])
        session.export(session.assemble(case["task"]))
    return workspace


def main() -> None:
    """Print the share of right verdicts, by half and by kind."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", type=Path)
    parser.add_argument("releases", type=Path)
    parser.add_argument("--misses", metavar="HALF", help="list the wrong verdicts of this half")
    arguments = parser.parse_args()
    projects = defaultdict(list)
    for case in map(json.loads, arguments.cases.read_text("utf-8").splitlines()):
        projects[case["code"]].append(case)
    right, total = Counter(), Counter()
    for cases in projects.values():
        with tempfile.TemporaryDirectory() as folder:
            workspace = plant(Path(folder), arguments.releases, cases)
            for case in cases:
                first = next(iter(trace(workspace, case["answer"]).sources), None)
                found = first and first.path == case["path"] and case["needle"] in first.text
                correct = bool(found) if case["path"] else first is None
                for kind in (case["kind"], *(["all with a source"] if case["path"] else [])):
                    right[case["half"], kind] += correct
                    total[case["half"], kind] += 1
                if not correct and case["half"] == arguments.misses:
                    print(f"Missed: {case['answer']}\n  got {first and (first.item, first.matched)}")
            workspace.close()
    for half, kind in sorted(total):
        print(f"{half:<10}{kind:<20}{right[half, kind]:>3} of {total[half, kind]}")


if __name__ == "__main__":
    main()
