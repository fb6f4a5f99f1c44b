"""A task as weighted search terms."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ctxmode._index.terms import SPACED_WORD, UNSPACED_RUN, pairs, simplified, word_terms
from ctxmode._manifest.model import Manifest
from ctxmode._rank.common_words import STOP_WORDS, TASK_VERBS

_FIRST_LINE_BONUS = 2
_VERB_SHARE = 0.3
_LOOSE_CHARACTERS_SHARE = 0.3
_GLOSSARY_FACTOR = 2
_SYNONYM_SHARE = 0.8
_MOST_TERMS = 600


@dataclass
class Query:
    """`weights` holds each term's weight, and `words` the word that it came from."""

    weights: dict[str, float] = field(default_factory=dict)
    words: dict[str, str] = field(default_factory=dict)

    def add(self, term: str, word: str, weight: float) -> None:
        """Include a term, keeping its higher weight."""
        self.weights[term] = max(weight, self.weights.get(term, 0))
        self.words.setdefault(term, word)

    def weight_of(self, phrase: str) -> float:
        """The least weight among a phrase's terms; 0 unless the query holds them all."""
        return min((self.weights.get(term, 0) for term in phrase_terms(phrase)), default=0)


def build_query(task: str, manifest: Manifest, context: Sequence[tuple[str, float]] = ()) -> Query:
    """`context` is further text, such as a pasted log, each with the weight of its terms."""
    query = Query()
    title = {term for term, _, _ in task_terms(task.strip().partition("\n")[0][:500])}
    found = list(task_terms(task))
    times = Counter(term for term, _, _ in found)
    for term, word, share in found:
        query.add(term, word, share * (1 + math.log(times[term]) + _FIRST_LINE_BONUS * (term in title)))
    for text, weight in context:
        for term, word, share in task_terms(text):
            query.add(term, word, share * weight)
    for term in {
        term for phrase in manifest.glossary if query.weight_of(phrase) for term in phrase_terms(phrase)
    }:
        query.weights[term] *= _GLOSSARY_FACTOR
    for weight, group in [
        (max(map(query.weight_of, group), default=0), group) for group in manifest.synonyms
    ]:
        for phrase in group if weight else ():
            for term in (own := phrase_terms(phrase)):
                query.add(term, phrase, weight * _SYNONYM_SHARE / math.sqrt(len(own)))
    heaviest = sorted(query.weights.items(), key=lambda pair: -pair[1])[:_MOST_TERMS]
    return Query(dict(heaviest), query.words)


def phrase_terms(phrase: str) -> list[str]:
    """The terms that must all be present for a glossary entry, synonym or keyword to count."""
    found = [term for word in SPACED_WORD.findall(phrase) for term in word_terms(word)[:1]]
    runs = map(simplified, UNSPACED_RUN.findall(phrase))
    return found + [term for run in runs for term in pairs(run) or [run]]


def task_terms(text: str) -> Iterator[tuple[str, str, float]]:
    """Each meaningful term, the word that it came from, and the share of a noun's weight that it gets."""
    text = unicodedata.normalize("NFKC", text)
    for word in SPACED_WORD.findall(text):
        if (lowered := word.lower()) not in STOP_WORDS:
            share = _VERB_SHARE if lowered in TASK_VERBS else 1
            yield from ((term, word, share) for term in word_terms(word) if term not in STOP_WORDS)
    for run in UNSPACED_RUN.findall(text):
        yield from _chinese_terms(_chinese_words(simplified(run)))


def _chinese_words(run: str) -> list[str]:
    import rjieba

    return list(rjieba.cut(run))


def _chinese_terms(words: Iterable[str]) -> Iterator[tuple[str, str, float]]:
    previous = ""
    for word in words:
        if word in STOP_WORDS:
            previous = ""
            continue
        share = _VERB_SHARE if word in TASK_VERBS else 1
        yield from ((pair, word, share) for pair in pairs(word))
        if len(word) == 1:
            yield word, word, _LOOSE_CHARACTERS_SHARE
        # The pair across two words rewards the exact phrase, and mends a word that the dictionary lacks.
        if previous:
            joined = len(previous) == len(word) == 1
            yield previous[-1] + word[0], previous + word, 1 if joined else _LOOSE_CHARACTERS_SHARE
        previous = word
