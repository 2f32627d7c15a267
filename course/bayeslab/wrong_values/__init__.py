"""What each wrong method gives, with a module for each chapter.

Every function takes a problem's givens and returns values by their key in `methods.METHODS`.
Throughout, p = P(H), h = P(E | H) and f = P(E | not H), each strictly between 0 and 1.
A negative result's own rates are passed in, as `miss_rate` and `specificity`.
"""

Values = dict[str, float]


def slips(probability: float) -> Values:
    """The two ways to misreport a probability that was rightly worked out."""
    return {"complement": 1 - probability, "percent": 100 * probability}
