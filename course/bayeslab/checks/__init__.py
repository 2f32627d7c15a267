"""The questions of a problem set, each with a self-check that never shows the answer."""

from bayeslab.answers import Form
from bayeslab.checks.function import FunctionQuestion
from bayeslab.checks.own_numbers import OwnQuestion
from bayeslab.checks.quantities import Quantity
from bayeslab.checks.question import Question

__all__ = ["Form", "FunctionQuestion", "OwnQuestion", "Quantity", "Question"]
