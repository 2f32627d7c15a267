"""The worked examples: their words and their numbers."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Story:
    """The words that a picture is labelled with."""

    things: str
    h: str = "H"
    not_h: str = "not H"
    sign: str = "positive"
    seen: str = "test positive"
    unseen: str = "test negative"
    population: int = 10_000
    # Where there are more hypotheses than H and its opposite.
    rivals: tuple[str, ...] = ()

    @property
    def posterior(self) -> str:
        return f"P({self.h} | {self.sign})"


class Preset:
    """A story, and a value for each control. A control that has no value here is hidden."""

    def __init__(self, story: Story, **values: Any) -> None:
        self.story, self.values = story, values

    def but(self, **values: Any) -> "Preset":
        return Preset(self.story, **self.values | values)


PATIENTS = Story("people", "ill", "healthy")
TUMOURS = Story("cases", "malignant", "benign")
EMAILS = Story("emails", "spam", "legitimate", "“free”", "say “free”", "lack “free”", 1_000)
PARTS = Story("parts", "faulty", "good", "flagged", "are flagged", "pass")
PAYMENTS = Story("payments", "fraudulent", "honest", "alert", "raise an alert", "pass")
SEEDS = Story("seeds", seen="sprout", unseen="do not sprout")

DIAGNOSTIC_TEST = Preset(PATIENTS, prior=0.01, hit_rate=0.99, false_alarm_rate=0.05)
SPAM = Preset(EMAILS, prior=0.4, hit_rate=0.3, false_alarm_rate=0.05)

FIRST_EXAMPLES = {"Diagnostic test": DIAGNOSTIC_TEST, "Spam": SPAM}
ODDS_EXAMPLES = {
    "Faulty part": Preset(PARTS, prior=0.2, ratio=6),
    "Bank alert": Preset(PAYMENTS, prior=0.01, ratio=33),
}
