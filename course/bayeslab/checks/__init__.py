"""The questions of a problem set, each with a self-check that never shows the answer."""

from bayeslab.answers import Form
from bayeslab.checks.choice import ChoiceQuestion
from bayeslab.checks.function import FunctionQuestion
from bayeslab.checks.own_numbers import OwnQuestion
from bayeslab.checks.packed import unpack
from bayeslab.checks.question import Question
from bayeslab.checks.simulation import SimulationQuestion
from bayeslab.givens import Figure
from bayeslab.hints import Method
from bayeslab.quantities import Quantity

__all__ = [
    "ChoiceQuestion",
    "Figure",
    "Form",
    "FunctionQuestion",
    "Method",
    "OwnQuestion",
    "Quantity",
    "Question",
    "SimulationQuestion",
    "unpack",
]
