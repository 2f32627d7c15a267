"""Similar answers as the class report lays them out."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from autograder.model.assignment import Assignment
from autograder.model.standing import Standing
from autograder.reports.similarity.comparing import given_phrases
from autograder.reports.similarity.similar import Similar
from autograder.reports.similarity.wording import LONGEST, Phrase, covered, phrases_in, words_in

_MOST_ANSWERS = 12  # different ones, to one exercise in one group


@dataclass(frozen=True)
class Column:
    authors: list[Standing]
    runs: list[tuple[str, bool]]  # the answer in pieces, and whether another column has each


@dataclass(frozen=True)
class Comparison:
    title: str
    is_code: bool
    values: list[tuple[str, str]]  # each step's label, and the wrong number that they share
    columns: list[Column]
    others: list[Standing]  # whose answers there is no room for


@dataclass(frozen=True)
class Shown:
    members: list[Standing]
    reasons: str
    comparisons: list[Comparison]


def side_by_side(
    assignment: Assignment, standings: list[Standing], similar: list[Similar]
) -> Iterator[Shown]:
    by_id, given = {each.student: each for each in standings}, given_phrases(assignment)
    for found in similar:
        members = [by_id[student] for student in found.students]
        places = {*found.wording, *(place for place, _, _ in found.values)}
        if found.same_files:
            places = {place for place, line in enumerate(members[0].lines) if line.result.answer}
        comparisons = [_comparison(found, members, place, given) for place in sorted(places)]
        yield Shown(members, found.reasons(assignment), comparisons)


def _comparison(
    found: Similar, members: list[Standing], place: int, given: set[Phrase]
) -> Comparison:
    authors = defaultdict(list)
    for member in members:
        authors[member.lines[place].result.answer[:LONGEST]].append(member)
    texts = sorted(authors, key=lambda text: -len(authors[text]))
    shared = set()
    if place in found.wording:
        holders = Counter(phrase for text in texts for phrase in set(phrases_in(_words(text))))
        shared = {phrase for phrase, count in holders.items() if count > 1} - given
    line = members[0].lines[place]
    return Comparison(
        f"Q{place + 1} {line.exercise.title}",
        line.result.answer_is_code,
        [(step, value) for exercise, step, value in found.values if exercise == place],
        [Column(authors[text], list(_runs(text, shared))) for text in texts[:_MOST_ANSWERS]],
        [author for text in texts[_MOST_ANSWERS:] for author in authors[text]],
    )


def _words(text: str) -> list[str]:
    return [found[0].casefold() for found in words_in(text)]


def _runs(text: str, shared: set[Phrase]) -> Iterator[tuple[str, bool]]:
    words, marked, done = words_in(text), covered(_words(text), shared), 0
    for is_marked, run in groupby(range(len(words)), marked.__contains__):
        if is_marked:
            places = list(run)
            start, end = words[places[0]].start(), words[places[-1]].end()
            yield from ((text[done:start], False), (text[start:end], True))
            done = end
    yield text[done:], False
