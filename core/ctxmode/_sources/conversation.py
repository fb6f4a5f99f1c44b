"""Candidates from the session's turns."""

from ctxmode._decide.standing import Standing
from ctxmode._log.database import Log
from ctxmode._pack.candidate import Candidate, Claim
from ctxmode._request import Request
from ctxmode._sources.scene import Scene


def conversation_context(
    request: Request, session: str, standing: Standing, log: Log
) -> list[tuple[str, float]]:
    """Text from the conversation that helps to find project items, each with the weight of its terms."""
    rows = log.rows("select text from turns where session = ? order by number desc limit 2", [session])
    return [(text[:1000], 0.3) for (text,) in rows]


def conversation_candidates(scene: Scene) -> list[Candidate]:
    """The last exchange, and other turns by relevance."""
    rows = scene.log.rows(
        "select number, at, role, text from turns where session = ? order by 1", [scene.session]
    )
    turns = [
        scene.admit(
            Candidate(
                id=f"turn:{n}",
                text=text,
                type="turn",
                lifecycle="temp",
                authority="weak",
                role=role,
                at=at,
                order=n,
            )
        )
        for n, at, role, text in rows
    ]
    scene.match(turns)
    for turn in turns[-2:]:
        turn.stake(Claim.LAST_EXCHANGE, "the last exchange")
    return turns
