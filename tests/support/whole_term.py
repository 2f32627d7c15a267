"""A simulated term: what happens in it, in a seeded order, and what each grade must then be.

The expected grades are worked out from what was done, with none of the product's code.
"""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from random import Random

from autograder.marking.session import MarkingSession
from autograder.workflows import markers
from autograder.workflows.build import build
from autograder.workflows.export import export
from autograder.workflows.grade import grade
from tests.support.marking import Marker
from tests.support.platforms import (
    PLATFORMS,
    Handin,
    invent_students,
    write_download,
    write_sheet,
)
from tests.support.small_sets import POINTS, answered, small_course, write_set

SETS = ("ps1", "ps2", "ps3", "ps4")
SHEET_MAXIMUM = 20
PERCENT_PER_DAY = 10
_FOR_EVER = datetime(2999, 1, 1, 23, 59)


@dataclass
class Work:
    has_sum: bool
    root: int  # 1 for the positive root, -1 for the negative, and 0 for neither
    why: str
    handin: Handin
    marks: dict = field(default_factory=dict)  # each one's share of the points, and its marker


@dataclass
class Set:
    name: str
    figure: int
    due: datetime | None
    points: dict = field(default_factory=lambda: dict(POINTS))
    any_root: bool = False
    work: dict = field(default_factory=dict)
    extensions: dict = field(default_factory=dict)
    on_sheet: set = field(default_factory=set)
    make_up: Set | None = None

    @property
    def maximum(self):
        return sum(self.points.values())

    def counted_for(self, student):
        return self.make_up if self.make_up and student in self.make_up.work else self

    def exercise_scores(self, student):
        """None for an answer that waits."""
        work = self.work[student]
        has_root = work.root == 1 or (work.root == -1 and self.any_root)
        shares = {"test_sum": work.has_sum, "test_root": has_root, "why": None if work.why else 0}
        shares |= {id: share for id, (share, _) in work.marks.items()}
        return {id: None if x is None else x * self.points[id] for id, x in shares.items()}

    def kept(self, student):
        """The share of their score that lateness leaves."""
        due, time = self.extensions.get(student, self.due), self.work[student].handin.time
        days = (time.date() - due.date()).days if due else 0
        return 1 - max(days, 0) * PERCENT_PER_DAY / 100

    def outcome(self, student):
        """Their status, their score and what is still to be marked, on this set's scale."""
        counted = self.counted_for(student)
        if student not in counted.work:
            if student not in self.on_sheet:
                return "not enrolled", None, 0
            return "not due" if self.extensions.get(student) == _FOR_EVER else "missing", None, 0
        scores, scale = counted.exercise_scores(student), self.maximum / counted.maximum
        waiting = sum(counted.points[id] for id in scores if scores[id] is None)
        score = sum(filter(None, scores.values())) * counted.kept(student)
        return "unmarked" if waiting else "graded", score * scale, waiting * scale


def start_course(path):
    course = small_course(path)
    for each in _new_sets():
        write_set(course, each.name, each.figure)
    build(course)
    markers.add(course, ["Ian", "Jo"])
    return course


def _new_sets():
    return [Set(name, 10 + n, datetime(2026, 3, 2 + 7 * n, 23, 59)) for n, name in enumerate(SETS)]


class Term:
    def __init__(self, course, seed):
        self.course, self.random, self.platform = course, Random(seed), PLATFORMS[seed % 4]
        self.sets = _new_sets()
        *first, self.joiner = self.students = invent_students(7)
        self.enrolled, self.newest_sheet = set(first), set()
        self.markers = ["Ian", "Jo"]
        self.sheet, self.upload = course.root.parent / "sheet.csv", course.root.parent / "up.csv"

    @property
    def graded(self):
        return [each for each in self.sets if each.work]

    def events(self):
        """Does one thing at a time, and yields its name and the set that it was done to."""
        once = (self.late_work, self.extension, self.running_extension, self.drop, self.join)
        once += (self.make_up, self.reweight, self.correct_test, self.revoke, self.regrade)
        waiting = [(event, self.random.choice(self.sets)) for event in once]
        waiting += [(event, each) for each in self.sets for event in (self.hand_in, self.mark)]
        while waiting:
            ready = [(x, each) for x, each in waiting if each.work or x == self.hand_in]
            waiting.remove(chosen := self.random.choice(ready))
            event, each = chosen
            event(each)
            yield event.__name__, each
        for each in self.sets:
            self.mark(each, everything=True)
            self.export(each)
            yield "export", each

    # What students do.

    def hand_in(self, each):
        for student in self._some(self.enrolled, len(self.enrolled) - 2):
            self._answer(each, student, days_late=self.random.choice([0, 0, 0, 1, 3]))
        self._download(each)

    def late_work(self, each):
        """Some of it replaces work that has been marked."""
        for student in self._some(self.enrolled, 3):
            self._answer(each, student, days_late=4)
        self._download(each)

    def drop(self, each):
        self.enrolled -= set(self._some(self.enrolled, 1))
        self.export(each)

    def join(self, each):
        self.enrolled.add(self.joiner)
        each.extensions[self.joiner] = each.due + timedelta(days=5)
        self._answer(each, self.joiner, days_late=5)
        self._download(each)

    # What the instructor and the markers do.

    def extension(self, each):
        latest = max(each.work, key=lambda student: each.work[student].handin.time)
        each.extensions[latest] = each.due + timedelta(days=2)
        self._grade(each)

    def running_extension(self, each):
        for student in self._some(each.on_sheet - each.work.keys(), 1):
            each.extensions[student] = _FOR_EVER
        self._grade(each)

    def make_up(self, each):
        each.make_up = Set(f"{each.name}-makeup", 30, None, POINTS | {"why": 6}, any_root=True)
        self._write(each.make_up)
        build(self.course, [each.make_up.name])
        for student in self._some(each.on_sheet, 2):
            emailed = self.course.root.parent / f"{student.login}.ipynb"
            emailed.write_bytes(self._answer(each.make_up, student).files["set.ipynb"])
            grade(self.course, each.make_up.name, emailed, jobs=1)

    def reweight(self, each):
        each.points |= {"why": self.random.choice([1, 5, 10]), "test_sum": 3}
        self._write(each)
        if self.random.random() < 0.5:
            build(self.course, [each.name])
        self._grade(each)

    def correct_test(self, each):
        each.any_root = True
        self._write(each)
        self._grade(each)

    def mark(self, each, everything=False):
        for counted in filter(None, (each, each.make_up)):
            for id in counted.points:
                waiting = [x for x in counted.work if counted.exercise_scores(x)[id] is None]
                for student in self._some(waiting, len(waiting) if everything else 3):
                    self._give(counted, student, id, self.random.choice(self.markers))
            self._grade(counted)

    def revoke(self, each):
        share = partial(markers.share, self.course, each.name, "why")
        share(self.markers)
        markers.revoke(self.course, [self.markers.pop()])
        share([*self.markers, "Instructor"])

    def regrade(self, each):
        (student,) = self._some(each.work, 1)
        self._give(each, student, "test_sum", "Instructor")
        self._grade(each, force=True)

    def export(self, each):
        export(self.course, each.name, self._new_sheet(each), self.upload)

    def _some(self, students, count):
        ordered = sorted(students, key=lambda student: student.number)
        return self.random.sample(ordered, min(count, len(ordered)))

    def _answer(self, each, student, days_late=0):
        has_sum, root = self.random.random() < 0.6, self.random.choice([1, -1, 0])
        before = each.work.get(student)
        time = (each.due or _FOR_EVER) + timedelta(days=days_late, hours=-3)
        time = max(time, before.handin.time + timedelta(hours=1)) if before else time
        why = f"{student.login} at {time}" if before or self.random.random() < 0.8 else ""
        total = f"{each.figure + 1 if has_sum else 0}  # {time}"
        notebook = answered(self.course, each.name, total, root * each.figure, why)
        handin = Handin(student, {"set.ipynb": notebook}, time, late=days_late > 0)
        each.work[student] = Work(has_sum, root, why, handin)
        if before and "test_sum" in before.marks:  # an override of a changed answer waits again
            each.work[student].marks["test_sum"] = None, ""
        return handin

    def _give(self, each, student, id, name):
        share = self.random.choice([0, 0.25, 0.5, 1])
        marker = Marker(MarkingSession(self.course, each.name), name, ("set", id))
        marker.open(student.login)
        score = share * each.points[id]
        marker.give(score=score, by_rubric=False, comment="Seen.", reopened=False)
        each.work[student].marks[id] = share, name

    def _write(self, each):
        write_set(self.course, each.name, each.figure, each.points, each.any_root)

    def _handins(self, each):
        return [work.handin for student, work in each.work.items() if student in self.enrolled]

    def _new_sheet(self, each):
        if each.on_sheet != self.enrolled:
            each.on_sheet = self.newest_sheet = set(self.enrolled)
        students = sorted(self.enrolled, key=lambda student: student.number)
        options = {"title": each.name, "maximum": SHEET_MAXIMUM, "assignment": int(each.name[2])}
        return write_sheet(self.sheet, self.platform, students, self._handins(each), **options)

    def _download(self, each):
        path = self.course.root.parent / "download.zip"
        write_download(path, self.platform, self._handins(each), int(each.name[2]))
        self._grade(each, download=path, sheet=self._new_sheet(each))

    def _grade(self, each, **options):
        tables = {"late": {"percent_per_day": PERCENT_PER_DAY}}
        tables["due"] = {x.name: f'"{x.due}"' for x in self.sets}
        for x in self.sets:
            tables[f"extensions.{x.name}"] = {s.login: f'"{t}"' for s, t in x.extensions.items()}
            late = [w.handin for w in x.work.values() if w.handin.late]
            if self.platform == "canvas":  # its download has no times
                tables[f"handed_in.{x.name}"] = {h.student.login: f'"{h.time}"' for h in late}
        lines = ['time_zone = "UTC"']
        for heading, table in tables.items():
            lines += [f"[{heading}]", *(f"{key} = {value}" for key, value in table.items())]
        (self.course.root / "course.toml").write_text("\n".join(lines))
        grade(self.course, each.name, jobs=1, **options)
