"""Decisions and items that time has overtaken."""

from collections.abc import Iterator

import numpy as np

from ctxmode._decide.ruling import MANIFEST, Ruling
from ctxmode._decide.targets import is_session_item, locate, match
from ctxmode._history.versions import is_specimen
from ctxmode._plurals import counted
from ctxmode._review.finding import Change, Finding
from ctxmode._review.rules import renamed
from ctxmode._review.survey import DAY, Survey
from ctxmode._tag.editions import editions_of
from ctxmode._tag.freshness import freshness
from ctxmode._tag.tagging import INFERRED

_EXPIRED_FRESHNESS = 0.5


def orphaned_decisions(survey: Survey) -> Iterator[Finding]:
    """The project's and this session's decisions whose item is gone."""
    for item in dict.fromkeys(str(orphan.item) for orphan in survey.standing.orphans):
        events = [orphan for orphan in survey.standing.orphans if orphan.item == item]
        why = survey.snapshot.skipped.get(item, "it is no longer in the project")
        evidence = (*(f"{event.at[:10]}: {event.describe()}." for event in events), f"But {why}.")
        fix = (Change("restore", item),)
        yield Finding(
            "orphaned_decision", item, evidence, "Clear the decision.", fix, str(events[-1].id), "", True
        )


def lost_replacements(survey: Survey) -> Iterator[Finding]:
    """Supersessions that lead to nothing which can go in a prompt."""
    for ruling, _ in survey.standing.retirements.standing():
        if not ruling.by or is_session_item(ruling.by) or not (why := _dead_end(survey, ruling, [ruling])):
            continue
        moved = renamed(survey.snapshot, ruling.by)
        fix = Change("archive", ruling.item)
        suggestion = "Archive it, or name another replacement."
        if moved:
            fix = Change("supersede", ruling.item, {"by": moved, "reason": ruling.reason})
            suggestion = f"Supersede it by {moved}, the replacement's new name."
        evidence = (f"It is {ruling.describe()}.", why)
        harm = ruling.source == MANIFEST
        yield Finding(
            "lost_replacement", ruling.item, evidence, suggestion, (fix,), ruling.by, "", True, harm
        )


def _dead_end(survey: Survey, ruling: Ruling, trail: list[Ruling]) -> str:
    """Why following the replacements from here finds nothing; empty if it finds something."""
    retirements, by = survey.standing.retirements, str(ruling.by)
    items = (locate(survey.snapshot, by) or match(survey.snapshot, [by])).items
    if not len(items):
        return f"But {by} is gone." if len(trail) == 1 else ""  # else a later link has the finding
    if (retirements.winner[items] < 0).any():
        return ""
    following = retirements.values[retirements.winner[items[0]]]
    if following in trail:
        return f"But the replacements run in a circle: {by} is {following.describe()}."
    if not following.by:
        return "" if by in editions_of(survey.snapshot).by_item else f"But {by} is {following.describe()}."
    return _dead_end(survey, following, [*trail, following]) if len(trail) < 100 else ""


def expired_items(survey: Survey) -> Iterator[Finding]:
    """Temporary items that have lost half their freshness, counted to today."""
    snapshot, tagging, corpus = survey.snapshot, survey.standing.tagging, survey.snapshot.corpus
    short = (tagging.has("lifecycle", "temp") | tagging.has("lifecycle", "ephemeral")) & survey.live
    for file in survey.files_with(short):
        path, items = corpus.paths[file], [item for item in corpus.items_of(file) if short[item]]
        tags, age = tagging.of(items[0]), (survey.now - snapshot.changed_at[file]) / DAY
        inferred = tagging.sources_of(items[0])["lifecycle"] == INFERRED
        if inferred and (is_specimen(path) or {"test", "tests", "testdata"} & set(path.lower().split("/"))):
            continue
        if (
            freshness(snapshot.manifest, tags["type"], tags["lifecycle"], np.array([age]))[0]
            >= _EXPIRED_FRESHNESS
        ):
            continue
        whole = len(items) == len(corpus.items_of(file))
        fix = tuple(Change("archive", item) for item in ([path] if whole else map(corpus.item_id, items)))
        said = f"{'It' if whole else 'Part of it'} is {tags['lifecycle']}{' (inferred)' if inferred else ''}"
        evidence = (f"{said}, and last changed {counted(int(age), 'day')} ago.",)
        basis = corpus.files[file].digest
        yield Finding("expired", path, evidence, "Archive it.", fix, basis, "", not inferred, age)


def bad_validity(survey: Survey) -> Iterator[Finding]:
    """Dates and references in front matter that could not be used."""
    for item, what in editions_of(survey.snapshot).problems:
        evidence = (what[0].upper() + what[1:] if what.startswith("it ") else what,)
        yield Finding(
            "bad_validity", item, evidence, "Correct its front matter.", (), what, needs_action=True
        )
