"""The text that a finding is about, so that it can be judged without opening the file."""

from typing import NamedTuple

from ctxmode._decide.standing import Standing
from ctxmode._decide.targets import locate
from ctxmode._files.locate import MANIFEST_NAME
from ctxmode._review.finding import Finding
from ctxmode._secrets import mask

_MOST_ITEMS = 4


class Excerpt(NamedTuple):
    """The start of an item, with its secrets masked."""

    item: str
    text: str


def excerpt_of(standing: Standing, finding: Finding) -> Excerpt | None:
    """The first thing that the fix would change, if it is in a file."""
    corpus, item = standing.snapshot.corpus, finding.fix[0].item if finding.fix else finding.item
    target = None if finding.item == MANIFEST_NAME else locate(standing.snapshot, item)
    if not (target and target.path):
        return None
    text = "\n\n".join(corpus.piece(number).text.rstrip() for number in target.items[:_MOST_ITEMS].tolist())
    return Excerpt(target.id, mask(text, standing.allowed_secrets)[0])
