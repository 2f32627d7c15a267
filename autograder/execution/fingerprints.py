"""What a result was made from. While none of it changes, grading again would change nothing."""

from hashlib import sha256
from typing import NamedTuple, Self

from autograder.common.files import digest, package_folder
from autograder.execution.tasks import Job
from autograder.model.assignment import SCORING_VERSION
from autograder.submission.files import HandedIn

TRY_AGAIN = "failed"  # stored in place of `settings`, so that the next run grades it again
_FOR_TEACHING = (
    "explore",
    "figures",
    "practice",
    "guess.py",
)  # no score depends on these


class Fingerprint(NamedTuple):
    work: str = ""
    tests: str = ""
    reference: str = ""
    settings: str = ""
    scoring: str = ""

    @classmethod
    def of_job(cls, job: Job) -> Self:
        # The engine is known by its version. Solutions are content, and known by their text.
        ours, library = package_folder("autograder") / "reference", package_folder("bayeslab")
        shared = (
            path
            for path in (*library.rglob("*.py"), *library.glob("data/*.csv"))
            if path.relative_to(library).parts[0] not in _FOR_TEACHING
        )
        reference = digest(ours, ours.glob("*.py")) + digest(library, shared)
        reference += digest(job.course.root, job.course.reference_files())
        assignment = job.assignment
        declared = assignment.present_figures, assignment.handed_out, job.unisolated
        tests = assignment.digest
        if any(declared):
            tests += sha256(repr(declared).encode()).hexdigest()
        return cls("", tests, reference, f"{job.seconds:g},{job.confined}", str(SCORING_VERSION))

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls(*text.split(" "))

    def with_work(self, handed_in: HandedIn) -> Self:
        return self._replace(work=handed_in.fingerprint())

    def __str__(self) -> str:
        return " ".join(self)

    def short(self) -> str:
        return sha256(str(self).encode()).hexdigest()[:16]

    def changes_since(self, old: Self) -> str:
        causes = (
            "new work",
            "the tests changed",
            "the reference changed",
            "tried again" if old.settings == TRY_AGAIN else "other settings",
            "a new version of the grader",
        )
        changed = [cause for cause, now, was in zip(causes, self, old, strict=True) if now != was]
        return " and ".join(changed) if old.work else ""
