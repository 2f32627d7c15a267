"""The class's answers to one question: moving among them, and saving a mark or the rubric."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from hashlib import blake2b

from autograder.common.errors import CourseError
from autograder.common.words import number
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.marks import EarlierMark, StoredMark, share_of
from autograder.gradebook.queues import Place
from autograder.gradebook.reopening import answers, holds_for
from autograder.model.assignment import Key
from autograder.model.results import ExerciseResult, Result

MAX_COMMENT = 10_000
_REGRADED = "The grader has changed this {}. Reload the page."


class Conflict(Exception):
    """What the marker was looking at has changed since."""


@dataclass(frozen=True)
class Answer:
    """One student's answer to the question, with its mark."""

    place: Place
    result: ExerciseResult
    submission: Result
    entry: StoredMark
    earlier: EarlierMark | None
    offered: float | None  # the share that the tests gave, if it is held

    @property
    def version(self) -> list[str]:
        """Digests of the answer and of the mark. New points, or a new rubric's, change neither."""
        result, entry = self.result, self.entry
        offered = self.offered and round(self.offered, 4)
        score = entry.score if entry.share is None else entry.share
        given = entry.items if entry.by_rubric else score
        return [
            version_of((result.answer, result.pictures, result.later, offered)),
            version_of((given, entry.extra_credit, entry.comment, entry.reopened, entry.marker)),
        ]


def version_of(value: object) -> str:
    return blake2b(ascii(value).encode(), digest_size=12).hexdigest()


class Answers:
    """Use it within one of the gradebook's transactions."""

    def __init__(self, book: Gradebook, name: str, key: Key, marker: str) -> None:
        assignment = book.assignment(name)
        if assignment is None or key not in (marks := book.marks(assignment)).exercises:
            raise CourseError(_REGRADED.format("question"))
        self._book, self.assignment, self.key, self.marks = book, assignment, key, marks
        self.exercise, self.marker = marks.exercises[key], marker
        self.queue = marks.queues.of(key)
        if not self.queue:
            raise CourseError("There is no graded work to mark.")

    def find(self, start: str, move: str, taken: Collection[str] = ()) -> Place:
        """The place that `move` leads to from `start`, which may be in another question's queue.

        The move "waiting" keeps to what is this marker's to mark, and passes over places that
        others have open, while it can.
        """
        student = self.marks.queues.student_at(start)
        here = next((n for n, place in enumerate(self.queue) if place.student == student), None)
        if here is None and start and move == "stay":
            raise CourseError(_REGRADED.format("submission"))
        if here is None:
            here, move = -1, "waiting"
        if move != "waiting":
            step = {"next": 1, "previous": -1}.get(move, 0)
            return self.queue[(here + step) % len(self.queue)]
        own = self.marks.queues.to_mark(self.key, self.marker)
        ids = {place.id for place in own if place.waiting}
        waiting = [p for p in self.queue[here + 1 :] + self.queue[: here + 1] if p.id in ids]
        free = [place for place in waiting if place.id not in taken]
        return (free or waiting or (own if here < 0 else []) or [self.queue[max(here, 0)]])[0]

    def at(self, place_id: str) -> Answer:
        place = next((place for place in self.queue if place.id == place_id), None)
        submission = place and self._book.result(self.assignment.name, place.student)
        if not place or not submission:
            raise CourseError(_REGRADED.format("submission"))
        if (result := answers(submission).get(self.key)) is None:
            raise CourseError("This answer is not graded yet. Let `bayes-course grade` finish.")
        entry = self.marks.of(place.student).get(self.key, StoredMark())
        earlier = self.marks.earlier(place.student, self.key)
        points = self.exercise.points
        if earlier and holds_for(earlier, result, points) and earlier.entry.score == entry.score:
            earlier = None  # it has been put back
        return Answer(place, result, submission, entry, earlier, share_of(result.automatic, points))

    def save(self, place_id: str, version: list[str], wanted: StoredMark, out_of: float) -> None:
        """Save the score, ticks and comment of `wanted`, if the answer is still at `version`.

        The score is `out_of` the points that the marker saw, which may have changed since.
        """
        answer = self.at(place_id)
        scored = wanted.by_rubric or wanted.score is not None
        entry = replace(
            self._decision(answer, wanted, out_of),
            comment=wanted.comment,
            extra_credit=answer.entry.extra_credit,
            reopened=answer.entry.reopened and wanted.reopened and not scored,
        )
        # A save whose reply was lost is sent again, and must not conflict with itself.
        repeated = [version[0], replace(answer, entry=entry).version[1]]
        if answer.version not in (version, repeated):
            raise Conflict
        if not self.marks.rubrics[self.key].has(entry.items):
            raise Conflict
        if len(entry.comment) > MAX_COMMENT:
            raise CourseError(f"A comment can have at most {MAX_COMMENT:,} characters.")
        if scored and not (self.exercise.written or answer.result.held or entry.comment.strip()):
            raise CourseError("Give a reason for changing the automatic score.")
        self.marks.write(answer.place.student, self.key, entry)
        if not scored:
            self.marks.queues.deal()
        self.queue = self.marks.queues.of(self.key)

    def _decision(self, answer: Answer, wanted: StoredMark, out_of: float) -> StoredMark:
        """The score or ticks to store. They stay their giver's when only the comment changes."""
        saved = answer.entry.out_of(out_of)
        if wanted.by_rubric == saved.by_rubric and (
            wanted.items == saved.items if wanted.by_rubric else wanted.score == saved.score
        ):
            return answer.entry
        if wanted.score is None and not wanted.by_rubric:
            return StoredMark()
        if not 0 <= (wanted.score or 0) <= out_of:
            raise CourseError(f"A score must be from 0 to {number(out_of)}.")
        share = share_of(wanted.score, out_of)
        return replace(wanted, marker=self.marker, share=share, offered=answer.offered)

    def change_rubric(
        self, version: str, points: dict[int, float | None], added: list[tuple[str, float | None]]
    ) -> None:
        """Give items new `points`, or none to remove them, and rescore every mark to match."""
        rubric, given = self.marks.rubrics[self.key], self.marks.everyone()
        if version_of(rubric) != version:
            raise Conflict
        used = {
            id for entries in given.values() for id in entries.get(self.key, StoredMark()).items
        }
        for item in rubric.items:
            if (worth := points.get(item.id, item.points)) is not None:
                rubric = rubric.with_points(item.id, worth)
            elif item.source_points is None and item.id not in used:
                rubric = rubric.without(item.id)
            else:
                raise CourseError(f"“{item.text}” is in use, so it needs points. They can be 0.")
        for text, worth in added:
            if not text.strip() or text.strip() in (item.text for item in rubric.items):
                raise CourseError("A new rubric item needs a wording of its own.")
            if worth is None:
                raise CourseError("Give the new item its points.")
            rubric = rubric.with_item(text.strip(), worth)
        most = self.exercise.points
        if not all(abs(item.points) <= max(most, item.source_points or 0) for item in rubric.items):
            raise CourseError(f"An item can add or take away at most {number(most)}.")
        self.marks.change_rubric(self.key, rubric, given)
