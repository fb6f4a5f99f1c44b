"""Each item's relevance to a task, from 0 to 1, and the evidence for it."""

from collections.abc import Iterator, Sequence

import numpy as np

from ctxmode._arrays import Flags, Floats
from ctxmode._index.postings import Hits
from ctxmode._index.snapshot import Snapshot
from ctxmode._rank.bm25 import bm25, hits_in, rarity
from ctxmode._rank.mentions import Lift, mentions
from ctxmode._rank.query import Query
from ctxmode._tag.tagging import Tagging

_FIELD_WEIGHTS = {"text": 1.0, "file": 0.7, "path": 0.4, "name": 0.4}
_KEYWORD_LIFT = 1.0
_COPY_SHARE = 0.5


class Ranking:
    """Relevance is relative: the best of the `eligible` items has 1."""

    def __init__(
        self, snapshot: Snapshot, tagging: Tagging, query: Query, text: str, eligible: Flags
    ) -> None:
        corpus = self._corpus = snapshot.corpus
        self.query, self._terms = query, list(query.weights)
        self._weights = np.array(list(query.weights.values()))
        self._hits = {field: corpus.find(field, self._terms) for field in ("text", "path", "name")}
        self._best: dict[str, float] = {}
        total = np.zeros(corpus.size)
        for field, weight in _FIELD_WEIGHTS.items():
            scores = self._field_scores(field)
            self._best[field] = scores[eligible].max(initial=0)
            total += weight * scores / (self._best[field] or 1)
        self._lifts: dict[int, str] = {}
        lifted = np.zeros(corpus.size)
        for items, amount, reason in sorted(
            [*mentions(snapshot, text), *self._keywords(tagging)], key=_amount
        ):
            lifted[np.array(items, np.int64)] += amount
            self._lifts |= dict.fromkeys(items, reason)
        total += lifted.clip(max=1.5)
        copies = snapshot.remember(
            "copies", lambda: np.array(["copy" in f.traits for f in corpus.files], bool)
        )
        total[copies[corpus.file_of]] *= _COPY_SHARE
        self.relevance: Floats = (total / (total[eligible].max(initial=0) or 1)).clip(max=1).round(6)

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


def _amount(lift: Lift) -> float:
    return lift.amount
