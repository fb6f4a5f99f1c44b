"""Each item's relevance to a task, from 0 to 1, and the evidence for it."""

from collections.abc import Iterator, Sequence

import numpy as np

from ctxmode._arrays import Flags, Floats
from ctxmode._decide.standing import Standing
from ctxmode._index.corpus import Corpus
from ctxmode._index.postings import Hits
from ctxmode._rank.bm25 import bm25, hits_in, rarity
from ctxmode._rank.links import links
from ctxmode._rank.mentions import Lift, mentions
from ctxmode._rank.query import Query
from ctxmode._rank.structure import dependencies, file_heads
from ctxmode._tag.tagging import Tagging

_FIELD_WEIGHTS = {"text": 1.0, "file": 0.7, "path": 0.4, "name": 0.4}
_KEYWORD_LIFT = 1.0
_MOST_LIFT = 1.5
_COPY_SHARE = 0.3
# Just over the packer's floor, so that what a best item needs takes spare room and displaces nothing.
_FOLLOWER_RELEVANCE = 0.26
_FOLLOWER_SHARE = 0.6


class Ranking:
    """Relevance is relative: the best of the `eligible` items has 1."""

    def __init__(self, standing: Standing, query: Query, text: str, eligible: Flags) -> None:
        snapshot, tagging = standing.snapshot, standing.tagging
        corpus = self._corpus = snapshot.corpus
        self.query, self._terms = query, list(query.weights)
        self._weights = np.array(list(query.weights.values()))
        self._hits = {field: corpus.find(field, self._terms) for field in ("text", "path", "name")}
        self._best: dict[str, float] = {}
        self._lifts: dict[int, str] = {}
        copies = snapshot.remember("copies", lambda: _copies(corpus))
        originals = eligible & ~copies
        total = np.zeros(corpus.size)
        for field, weight in _FIELD_WEIGHTS.items():
            scores = self._field_scores(field)
            # A bundle holds every word, and would flatten the scale for the sources that it was made from.
            self._best[field] = scores[originals].max(initial=0) or scores[eligible].max(initial=0)
            total += weight * (scores / (self._best[field] or 1)).clip(max=1)
        total += self._lifted([*mentions(snapshot, text), *self._keywords(tagging)]).clip(max=_MOST_LIFT)
        total[copies] *= _COPY_SHARE
        direct = _scaled(total, eligible)
        self.relevance: Floats = self._with_neighbours(standing, direct, eligible, originals).round(6)

    def _with_neighbours(
        self, standing: Standing, direct: Floats, eligible: Flags, originals: Flags
    ) -> Floats:
        """Adds what the best items use or point to. An item that a person has set aside lends nothing."""
        live = originals & ~standing.set_aside()
        code = live & (standing.tagging.has("type", "code") | standing.tagging.has("type", "api"))
        lifts = [
            *dependencies(self._corpus, direct, code),
            *file_heads(self._corpus, direct, code),
            *links(standing.snapshot, direct, live),
        ]
        named, self._lifts = self._lifts, {}
        total = _scaled(direct + self._lifted(lifts), eligible)
        for items, _, _, leader in lifts:
            if leader is not None:
                at = np.array(items, np.int64)
                total[at] = total[at].clip(min=min(_FOLLOWER_RELEVANCE, _FOLLOWER_SHARE * direct[leader]))
        self._lifts = {
            item: f"matches the task; {reason}" if direct[item] >= _FOLLOWER_RELEVANCE else reason
            for item, reason in self._lifts.items()
        } | named
        return total

    def _lifted(self, lifts: list[Lift]) -> Floats:
        """Sums the lifts, and keeps each item's largest as its reason."""
        lifted = np.zeros(self._corpus.size)
        for lift in sorted(lifts, key=lambda lift: lift.amount):
            lifted[np.array(lift.items, np.int64)] += lift.amount
            self._lifts |= dict.fromkeys(lift.items, lift.reason)
        return lifted

    def _field_scores(self, field: str) -> Floats:
        corpus = self._corpus
        hits, lengths = self._whole_files() if field == "file" else (self._hits[field], corpus.lengths[field])
        weights = self._weights * rarity(hits, len(self._terms), len(lengths))
        scores = bm25(hits, weights, lengths, lengths.sum() / max(np.count_nonzero(lengths), 1))
        return scores[corpus.file_of] if field in ("file", "path") else scores

    def _whole_files(self) -> tuple[Hits, Floats]:
        corpus, hits = self._corpus, self._hits["text"]
        width = len(corpus.paths) + 1
        cells = np.bincount(hits.term * width + corpus.file_of[hits.holder], hits.times)
        found = np.flatnonzero(cells)
        lengths = np.bincount(corpus.file_of, corpus.lengths["text"], len(corpus.paths)).astype(np.float64)
        return Hits(found // width, found % width, cells[found]), lengths

    def _keywords(self, tagging: Tagging) -> Iterator[Lift]:
        for items, keywords in tagging.keywords:
            for keyword in filter(self.query.weight_of, keywords):
                yield Lift(
                    items.tolist(), _KEYWORD_LIFT / max(len(items) / 5, 1) ** 0.3, f"keyword {keyword}"
                )

    def lift(self, item: int) -> str:
        """Why an item ranks higher than its words alone would put it, if it does."""
        return self._lifts.get(item, "")

    def matched(self, item: int) -> dict[str, list[str]]:
        """The task's words that an item holds, heaviest first, by where they are: text, name or path."""
        found = {}
        for field, hits in self._hits.items():
            holder = self._corpus.file_of[item] if field == "path" else item
            found[field] = self._words(hits.term[hits.holder == holder].tolist())
        return {field: words for field, words in found.items() if words}

    def _words(self, positions: list[int]) -> list[str]:
        return list(dict.fromkeys(self.query.words[self._terms[at]] for at in sorted(positions)))

    def of_texts(self, texts: Sequence[str]) -> list[tuple[float, list[str]]]:
        """Relevance and matched words for texts outside the index, on the scale of the project's items."""
        hits, lengths = hits_in(texts, self._terms)
        indexed = self._corpus.lengths["text"]
        weights = self._weights * rarity(self._hits["text"], len(self._terms), len(indexed))
        scores = bm25(
            hits, weights, lengths, indexed.mean() if len(indexed) else lengths.sum() / max(len(texts), 1)
        )
        scaled = scores / (max(self._best["text"], scores.max(initial=0)) or 1)
        return [
            (float(value), self._words(hits.term[hits.holder == at].tolist()))
            for at, value in enumerate(scaled)
        ]


def _copies(corpus: Corpus) -> Flags:
    flags: Flags = np.array(["copy" in file.traits for file in corpus.files], bool)[corpus.file_of]
    return flags


def _scaled(scores: Floats, eligible: Flags) -> Floats:
    scaled: Floats = (scores / (scores[eligible].max(initial=0) or 1)).clip(max=1)
    return scaled
