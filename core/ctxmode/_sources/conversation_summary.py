"""Candidates from the lines of the summary."""

from ctxmode._conversation.lines import EDITED, MODEL, lines_in
from ctxmode._conversation.memory import Memory
from ctxmode._conversation.recall import Recall
from ctxmode._pack.candidate import Candidate, Claim
from ctxmode._render.prompt import block_alone
from ctxmode._sources.scene import Scene

_SAYS = {"done": "work done", "open": "a point still open", "convention": "a convention"}
_SOURCES = {EDITED: ", as you edited it", MODEL: ", in a model's words"}


def line_candidates(scene: Scene, memory: Memory, recall: Recall) -> list[Candidate]:
    """A line is as relevant as its turn's own words. A decision on `summary` holds for every line."""
    choice, retirement, _ = scene.standing.of_session_item("summary")
    candidates = []
    for line in lines_in(memory, scene.standing):
        candidate = Candidate(
            id=line.id,
            text=line.text,
            type="turn",
            lifecycle="temp",
            authority="medium" if line.head == "convention" else "weak",
            head=line.head,
            order=line.turn,
            reworded=line.source == EDITED,
            relevance=round(float(recall.own[line.turn - 1]), 6),
            lift=f"{_SAYS[line.head]} from turn {line.turn}{_SOURCES.get(line.source, '')}",
        )
        scene.admit(candidate)
        if not candidate.choice and choice and choice.kind == "pin" and not retirement:
            candidate.choice = choice
            candidate.stake(Claim.PIN, choice.describe())
        elif not candidate.choice and (ruling := retirement or choice):
            candidate.keep_out(
                ruling.status if retirement else "demoted", f"the summary is {ruling.describe()}"
            )
        if line.promoted:
            candidate.keep_out("duplicate", "promoted to an always-on note")
        candidate.tokens = scene.count(block_alone(scene.request, candidate))
        candidates.append(candidate)
    return candidates
