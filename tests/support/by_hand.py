"""The numeric exercises as students work them on paper, written apart from the reference.

Each working takes `r`, which stands wherever a figure might be written down and so rounded.
"""

from math import exp, floor, log, log10, pi, prod, sqrt


def by_formula(r, p, *pairs):
    true = r(p * r(prod(h for h, _ in pairs)))
    return true / r(true + r(r(1 - p) * r(prod(f for _, f in pairs))))


def by_odds(r, p, *pairs):
    odds = r(r(p / r(1 - p)) * r(prod(r(h / f) for h, f in pairs)))
    return odds / r(1 + odds)


def by_two_sides(r, p, *pairs):
    ratio = r(prod(r(h / f) for h, f in pairs))
    return r(p * ratio) / r(r(p * ratio) + 1 - p)


def by_false_per_true(r, p, *pairs):
    return 1 / (1 + r(r((1 - p) * prod(f for _, f in pairs)) / r(p * prod(h for h, _ in pairs))))


def by_logs(logarithm, power):
    def working(r, p, *pairs):
        odds = r(power(r(r(logarithm(p / (1 - p))) + sum(r(logarithm(h / f)) for h, f in pairs))))
        return odds / (1 + odds)

    return working


def by_counts(population):
    def whole(count):
        return floor(count + 0.5) if count >= 10 else count

    def working(r, p, *pairs):
        true, false = population * p, population * (1 - p)
        for h, f in pairs:
            true, false = whole(true * h), whole(false * f)
        return true / (true + false)

    return working


POSTERIOR_ROUTES = [
    by_formula,
    by_odds,
    by_two_sides,
    by_false_per_true,
    by_logs(log10, lambda x: 10**x),
    by_logs(log, exp),
    *map(by_counts, (10_000, 100_000, 1_000_000)),
]


def height(r, x, mean, sd):
    return r(r(exp(-r((x - mean) ** 2 / (2 * sd**2)))) / r(sd * sqrt(2 * pi)))


def workings(key, g):
    """Each way to the quantity `key` from the givens `g`, as a function of `r`."""
    p, h, f, n = map(g.get, "phfn")

    def odds(r):
        return r(r(p / (1 - p)) * r(g.get("ratio") or h / f))

    def evidence(r):
        return r(p * h) + r(r(1 - p) * f)

    def alerts(r):
        return r(n * p * h) + r(r(n * (1 - p)) * f)

    def heights(r):
        return height(r, g["x"], *g["curve_h"]), height(r, g["x"], *g["curve_not_h"])

    def joints(r):
        return [r(a * b) for a, b in zip(g["priors"], g["likelihoods"], strict=True)]

    def run():
        return [(h, f)] * g["positives"] + [(1 - h, 1 - f)] * g["negatives"]

    clues = {
        "posterior": lambda r: (p, (h, f)),
        "posterior_by_counts": lambda r: (p, (h, f)),
        "posterior_by_odds": lambda r: (p, (h, f) if h else (g["ratio"], 1)),
        "after_negative": lambda r: (p, (1 - h, 1 - f)),
        "negative_predictive_value": lambda r: (1 - p, (1 - f, 1 - h)),
        "after_two": lambda r: (p, (h, f), (g["h2"], g["f2"])),
        "after_mixed": lambda r: (p, *run()),
        "after_joint": lambda r: (p, (g["h_both"], g["f_both"])),
        "moved_posterior": lambda r: (
            p,
            (r(g["hits"] / g["cases"]), r(g["false_hits"] / g["controls"])),
        ),
        "after_density": lambda r: (p, heights(r), (g["ratio2"], 1)),
    }
    if key in clues:
        return [lambda r, route=route: route(r, *clues[key](r)) for route in POSTERIOR_ROUTES]
    return {
        "evidence": [evidence, lambda r: f + r(p * (h - f))],
        "false_per_true": [
            lambda r: r((1 - p) * f) / r(p * h),
            lambda r: r(1 / r(by_formula(r, p, (h, f)))) - 1,
        ],
        "posterior_odds": [
            lambda r: r(p / (1 - p)) * r(g.get("ratio") or h / f),
            lambda r: r(g.get("ratio") or h / f) / r((1 - p) / p),
        ],
        "false_per_true_by_odds": [
            lambda r: 1 / odds(r),
            lambda r: r(1 / r(odds(r) / (1 + odds(r)))) - 1,
        ],
        "log_prior": [lambda r: log10(r(p / (1 - p))), lambda r: r(log10(p)) - r(log10(1 - p))],
        "log_ratio": [lambda r: r(log10(h)) - r(log10(f))],
        "log_posterior": [
            lambda r: r(log10(r(p / (1 - p)))) + r(log10(h / f)),
            lambda r: log10(odds(r)),
        ],
        "alerts": [alerts, lambda r: n * r(evidence(r))],
        "hours": [
            lambda r: r(r(alerts(r)) * g["minutes"]) / 60,
            lambda r: r(n * r(evidence(r))) * r(g["minutes"] / 60),
        ],
        "cost": [
            lambda r: r(n * (1 - p) * f * g["alert_cost"]) + r(n * p * (1 - h) * g["miss_cost"]),
            lambda r: n * r(r((1 - p) * f * g["alert_cost"]) + r(p * (1 - h) * g["miss_cost"])),
        ],
        "mixed_ratio": [
            lambda r: prod(r(a / b) for a, b in run()),
            lambda r: r(prod(a for a, _ in run())) / r(prod(b for _, b in run())),
            lambda r: r(r(h / f) ** g["positives"]) * r((1 - h) / (1 - f)) ** g["negatives"],
            lambda r: 10 ** r(sum(r(log10(a / b)) for a, b in run())),
        ],
        "table_evidence": [lambda r: sum(joints(r))],
        "table_posterior": [lambda r: joints(r)[g["row"]] / r(sum(joints(r)))],
        "smoothed_ratio": [
            lambda r: (
                r((g["hits"] + 1) / (g["cases"] + 2))
                / r((g["false_hits"] + 1) / (g["controls"] + 2))
            )
        ],
        "density_ratio": [lambda r: heights(r)[0] / heights(r)[1]],
        "observed_share": [lambda r: 1 - r(g["errors"] / n)],
    }.get(key, [])
