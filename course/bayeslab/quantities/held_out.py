"""Chapter 5: a study's two rates, and a cut that is chosen on some cases and measured on others."""

from collections.abc import Sequence

from bayeslab.answers import Form
from bayeslab.hints import Method
from bayeslab.quantities import lab
from bayeslab.quantities.quantity import Quantity, Values

Group = Sequence[float]
Groups = tuple[Group, Group]  # the measurements of the cases with H, and of those without

_CHOSEN_ON_HELD_OUT = Method(
    "Chosen on the held-out cases",
    "This is the best cut for the held-out cases. Cases that help to choose a cut can no longer "
    "give a fair measure of it.",
    chapter=5,
    section="Held-out cases",
)
_MEASURED_ON_TRAINING = Method(
    "Measured on the training cases",
    "These cases were used to choose the cut, so this figure is usually too good.",
    chapter=5,
    section="Held-out cases",
)


def study_rate(positives: int, group: int, other_positives: int, other_group: int) -> Values:
    return {
        "wrong_total": positives / (positives + other_positives),
        "wrong_total 2": positives / (group + other_group),
        "wrong_total 3": positives / other_group,
        "other_branch": 1 - positives / group,
    }


def _fewest_errors(groups: Groups, cuts: Group) -> float:
    with_h, without_h = groups
    return min(cuts, key=lambda c: sum(x <= c for x in with_h) + sum(x > c for x in without_h))


def _rate(side: int, training: Groups, held_out: Groups, cuts: Group) -> dict[Method | str, float]:
    cut, trained_on = _fewest_errors(training, cuts), training[side]
    wrong = lab.share_above(held_out[side], held_out[1 - side], cut)
    on_training = sum(value > cut for value in trained_on) / len(trained_on)
    return dict([(_MEASURED_ON_TRAINING, on_training), *wrong.items()])


_RATE_ADVICE = "Divide that group's positives by the size of that group."

QUANTITIES = {
    "study_h": Quantity(
        "P(E | H)",
        Form.PROBABILITY,
        lambda hits, cases, false_hits, controls: study_rate(hits, cases, false_hits, controls),
        _RATE_ADVICE,
    ),
    "study_f": Quantity(
        "P(E | not H)",
        Form.PROBABILITY,
        lambda hits, cases, false_hits, controls: study_rate(false_hits, controls, hits, cases),
        _RATE_ADVICE,
    ),
    "chosen_cut": Quantity(
        "The cut",
        Form.SIGNED,
        lambda held_out, cuts: {_CHOSEN_ON_HELD_OUT: _fewest_errors(held_out, cuts)},
        "For each cut, add the misses and the false alarms. Use only the training cases.",
    ),
    "held_out_h": Quantity(
        "P(E | H)",
        Form.PROBABILITY,
        lambda training, held_out, cuts: _rate(0, training, held_out, cuts),
        lab.ABOVE_ADVICE,
    ),
    "held_out_f": Quantity(
        "P(E | not H)",
        Form.PROBABILITY,
        lambda training, held_out, cuts: _rate(1, training, held_out, cuts),
        lab.ABOVE_ADVICE,
    ),
}
