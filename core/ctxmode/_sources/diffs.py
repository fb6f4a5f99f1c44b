"""Candidates from uncommitted changes, or from the difference to a named ref."""

import re
from collections.abc import Iterator

from ctxmode._decide.targets import locate, split_id
from ctxmode._files.changes import FileChange, Hunk, changes
from ctxmode._index.snapshot import Snapshot
from ctxmode._pack.candidate import Candidate, Claim
from ctxmode._sources.scene import Scene

_ABOUT_CHANGES = re.compile(
    r"\b(uncommitted|unstaged|staged|commit message"
    r"|(my|this|these|the current|the latest) (changes?|diff|edits|patch)"
    r"|review the (changes?|diff)|i (just )?(changed|edited|broke))\b"
    r"|未提交|改动|改動|提交信息|我的修改|这次修改|刚才的修改",
    re.I,
)
_LONGEST_PART_CHARACTERS = 2400
_MOST_CANDIDATES = 400


def changes_in(snapshot: Snapshot, ref: str | None) -> list[FileChange]:
    """The changes, asked of git once for each state of the files."""
    return snapshot.remember(("changes", ref), lambda: changes(snapshot.root, ref))


def diff_candidates(scene: Scene) -> list[Candidate]:
    """Diffs compete by relevance, and are attached when a ref is named or the task is about the changes."""
    wanted = scene.request.diff is not None or _ABOUT_CHANGES.search(scene.request.task[:2000])
    candidates = [
        candidate
        for change in changes_in(scene.snapshot, scene.request.diff)
        if _is_offered(scene, change)
        for candidate in _candidates(change)
    ]
    scene.match(candidates)
    decided = scene.standing.session_choices
    candidates.sort(key=lambda c: (c.id not in decided and f"diff:{c.path}" not in decided, -c.relevance))
    kept = max(_MOST_CANDIDATES, sum(c.id in decided or f"diff:{c.path}" in decided for c in candidates))
    for candidate in candidates[:kept]:
        _inherit_rulings(scene, scene.admit(candidate))
        if wanted:
            ref = scene.request.diff
            candidate.stake(Claim.ATTACHED, f"changed since {ref}" if ref else "an uncommitted change")
    return candidates[:kept]


def _is_offered(scene: Scene, change: FileChange) -> bool:
    corpus = scene.snapshot.corpus
    if change.path in corpus.file_numbers:
        return not scene.request.only or bool(
            scene.within[corpus.items_of(corpus.file_numbers[change.path])].any()
        )
    inside = not scene.request.only or change.path.startswith(scene.request.only)
    return change.status == "deleted" and inside


def _candidates(change: FileChange) -> Iterator[Candidate]:
    parts = [part for hunk in change.hunks for part in _parts(hunk)]
    heading = f"renamed from {change.old_path}" if change.status == "renamed" else change.status
    for order, part in enumerate(parts or [Hunk(1, 1, f"{change.path}: {heading}")], 1):
        yield Candidate(
            id=f"diff:{change.path}" + (f"#{order}" if len(parts) > 1 else ""),
            text=part.text,
            type="diff",
            lifecycle="temp",
            path=change.path,
            lines=(max(part.first, 1), max(part.first, part.last, 1)),
            language="diff",
            order=order,
        )


def _parts(hunk: Hunk) -> Iterator[Hunk]:
    """A long hunk, such as a new file, in runs of whole lines."""
    if len(hunk.text) <= _LONGEST_PART_CHARACTERS:
        yield hunk
        return
    lines: list[str] = []
    first = next_line = hunk.first
    size = 0
    for line in hunk.text.split("\n"):
        if lines and size + len(line) > _LONGEST_PART_CHARACTERS:
            yield Hunk(first, next_line - 1, "\n".join(lines))
            lines, first, size = [], next_line, 0
        lines.append(line)
        size += len(line) + 1
        next_line += line[:1] in ("+", " ")
    yield Hunk(first, next_line - 1, "\n".join(lines))


def _inherit_rulings(scene: Scene, diff: Candidate) -> None:
    """What is kept out of the prompt must not come back through a diff."""
    standing, snapshot = scene.standing, scene.snapshot
    assert diff.path and diff.lines
    touched = locate(snapshot, f"{diff.path}:{diff.lines[0]}-{diff.lines[1]}") or locate(snapshot, diff.path)
    for item in touched.items.tolist() if touched else ():
        item_id, choice = snapshot.corpus.item_id(item), standing.choices.of(item)
        if retirement := standing.retirements.of(item):
            diff.keep_out(retirement.status, f"it shows {item_id}, which is {retirement.describe()}")
        elif choice and choice.kind == "demote" and not diff.pinned:
            diff.keep_out("demoted", f"it shows {item_id}, which is demoted")
        elif standing.tagging.never[item] and not diff.pinned:
            diff.keep_out("never", "its file is never chosen automatically; pin it to include it")
    for orphan in standing.orphans if touched and "\n-" in f"\n{diff.text}" else ():
        if orphan.kind in ("supersede", "archive", "demote") and split_id(str(orphan.item))[0] == diff.path:
            diff.keep_out("superseded", f"its removed lines may show {orphan.item}, which was ruled out")
