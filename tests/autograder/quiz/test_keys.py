"""Each key against the paper's printed words, solved here in fractions without `bayeslab`."""

import csv
import io
import re
from collections import defaultdict
from fractions import Fraction
from itertools import pairwise
from math import prod

import pytest
from bs4 import BeautifulSoup

from autograder.quiz.catalogue import catalogue
from autograder.quiz.drawing import MOST_VERSIONS
from autograder.quiz.planning import Plan, Slot, redraw
from autograder.quiz.printing import files

PROBLEMS = [name for name, item in catalogue().items() if item.kind]
NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?%?"


def read(text):
    return Fraction(text.replace(",", "").removesuffix("%")) / (100 if "%" in text else 1)


def rates(text, x, y):
    """P(E | H) and P(E | not H), from two figures in any of the ways that they are stated."""
    if "By mistake" in text:
        return 1 - y, x
    if "The probability of being" in text:
        return y, x
    if "is right for" in text or "specificity" in text:
        return x, 1 - y
    return x, y


def counts(n, p, h, f):
    return n * p * h, n * p * (1 - h), n * (1 - p) * f, n * (1 - p) * (1 - f)


def by_odds(p, ratio):
    odds = p / (1 - p) * ratio
    return [odds, odds / (1 + odds)]


def tree(text, p, x, y, n):
    true, missed, false, clear = counts(n, p, *rates(text, x, y))
    return [n * p, n * (1 - p), true, missed, false, clear, true / (true + false)]


def theorem(p, h, f):
    return [p * h, p * h + (1 - p) * f, p * h / (p * h + (1 - p) * f)]


def one_result(p, h, f):
    return [p / (1 - p), h / f, *by_odds(p, h / f)]


def two_results(p, first, second):
    return [p / (1 - p), first, second, first * second, *by_odds(p, first * second)]


def weekly(text, name, n, p, x, y, *more):
    true, missed, false, clear = counts(n, p, *rates(text, x, y))
    if name == "workload":
        return [true, false, true + false, (true + false) * more[0] / 60]
    if name == "cost_of_errors":
        return [false, missed, false * more[0] + missed * more[1]]
    if name == "false_per_true":
        return [true, false, false / true]
    return [clear, missed, clear / (clear + missed)]


def three_sources(text, *figures):
    sizes, chances = figures[::2], figures[1::2]
    joints = [size / sum(sizes) * chance for size, chance in zip(sizes, chances, strict=True)]
    names = re.findall(rf"[:;] ([A-Z][\w ]+?) {NUMBER}, of which", text)
    joint = joints[names.index(re.search(r"came from (.+)\?", text)[1])]
    return [joint, sum(joints), joint / sum(joints)]


def two_rates(text, share, high, _, low):
    results = re.search(r"are: (.+?)\.", text)[1].split(", ")
    good = re.search(r"next one is (.+)\?", text)[1]
    one, other = (prod(r if each == good else 1 - r for each in results) for r in (high, low))
    posterior = share * one / (share * one + (1 - share) * other)
    return [one, other, posterior, posterior * high + (1 - posterior) * low]


def solve(name, text):
    given = [read(each) for each in re.findall(NUMBER, text.replace("and none of", "and 0 of"))]
    match name, given:
        case "fill-1" | "fill-3", _:
            return tree(text, *given)
        case "share_from_counts", [_, _, true, _, false]:
            return [true + false, true / (true + false)]
        case "posterior_from_rates", [p, x, y]:
            return theorem(p, *rates(text, x, y))
        case "chance_of_the_evidence", [p, x, y]:
            return theorem(p, *rates(text, x, y))[:2]
        case "fill-2", [p, x, y]:
            return one_result(p, *rates(text, x, y))
        case "odds_from_a_ratio", [p, ratio]:
            return [p / (1 - p), p / (1 - p) * ratio]
        case "ratio_from_counts", [_, cases, true, others, false]:
            return [true / cases, false / others, true * others / (cases * false)]
        case "negative_result", [p, x, y]:
            return one_result(p, *(1 - rate for rate in rates(text, x, y)))
        case "workload" | "false_per_true" | "negative_predictive_value" | "cost_of_errors", _:
            return weekly(text, name, *given)
        case "fill-4", _:
            return three_sources(text, *given)
        case "two_checks", [p, x, y, h2, f2]:
            h, f = rates(text, x, y)
            return two_results(p, h / f, h2 / f2)
        case "results_that_disagree", [p, x, y]:
            h, f = rates(text, x, y)
            return two_results(p, h / f, (1 - h) / (1 - f))
        case "checks_that_share_errors", [p, *_, h, f]:
            return one_result(p, h, f)
        case "smoothed_word", [cases, others, true, false]:
            h, f = (true + 1) / (cases + 2), (false + 1) / (others + 2)
            return [h, f, h / f]
        case "fill-5", [cases, others, true, false, p]:
            return [true / cases, false / others, *theorem(p, true / cases, false / others)]
        case "claims_against_outcomes", [n, claim, right]:
            return [n * (1 - claim), (n - right) / (n * (1 - claim))]
        case "fill-6", _:
            return two_rates(text, *given)
        case "match_in_court", [_, one_in, others]:
            return [others / one_in, by_odds(1 / (1 + others), one_in)[1]]
        case "next_from_a_flat_prior", [_, _, good, bad]:
            return [(good + 1) / (good + bad + 2)]
        case "prior_from_the_right_class", [_, _, h, f]:
            return one_result(read(re.search(rf"before the check, ({NUMBER})", text)[1]), h, f)
        case "break_even_prior", [ratio, level]:
            return [level / (1 - level), *by_odds(level, 1 / ratio)]
    raise AssertionError(f"{name} is no longer worded as this test reads it: {text}")


@pytest.fixture(scope="module", params=["one secret", "another"])
def printed(request):
    """Every kind of problem in every version: its name, printed words, answers and key."""
    plan = Plan((1,), 90, MOST_VERSIONS, tuple(Slot(name) for name in PROBLEMS))
    for number in range(1, len(PROBLEMS) + 1):
        plan = redraw(plan, number, request.param, ())
    made = files("all", None, plan, request.param)
    answers = defaultdict(list)
    for row in csv.DictReader(io.StringIO(made["key.csv"].decode())):
        answers[row["version"], int(row["question"])].append(float(row["answer"]))
    found = []
    for key in BeautifulSoup(made["key.html"], "html.parser").find_all("article"):
        version = key.select_one(".version").text[-1]
        paper = BeautifulSoup(made[f"{version}.html"], "html.parser")
        sections = zip(PROBLEMS, paper("section"), key("section"), strict=True)
        for number, (name, asked, marked) in enumerate(sections, 1):
            root = asked.find("text")
            text = " ".join(each.text for each in [*asked("p"), *filter(None, [root])])
            found.append((name, text, answers[version, number], marked))
    assert len(found) == len(PROBLEMS) * MOST_VERSIONS >= 300
    return found


def wrong_answers(step):
    return {each.b.text: each.span.text for each in step.find_next_sibling("ul")("li")}


def test_every_answer_is_what_the_papers_words_give(printed):
    for name, text, answers, marked in printed:
        right = [float(each) for each in solve(name, text)]
        assert answers == pytest.approx(right, rel=1e-7), text
        shown = [float(read(each.text)) for each in marked("strong")]
        assert shown == pytest.approx(right, rel=0.005), text


def test_the_working_gives_the_answer(printed):
    for _, _, answers, marked in printed:
        for step, answer in zip(marked.select(".right"), answers, strict=True):
            working = re.search(r": ([^:]+) = ", step.text)[1]
            python = working.replace("% of", "/100*").translate(str.maketrans("×−", "*-", ","))
            assert eval(python) == pytest.approx(answer, rel=2e-4), step.text


def test_no_wrong_method_comes_near_the_answer(printed):
    for _, _, answers, marked in printed:
        for step, answer in zip(marked.select(".right"), answers, strict=True):
            wrong = [float(read(each.replace("−", "-"))) for each in wrong_answers(step)]
            assert wrong == sorted(set(wrong))
            is_count = answer.is_integer() and "P(" not in step.text
            least = min(0.5, 0.02 * answer) if is_count else 0.02 * answer
            assert all(abs(value - answer) >= least for value in wrong), step.text


def test_the_classic_mistakes_are_named_with_their_points(printed):
    posteriors = [each for each in printed if each[0] == "posterior_from_rates"]
    for _, text, answers, marked in posteriors:
        p, *others = (read(each) for each in re.findall(NUMBER, text))
        h, f = rates(text, *others)
        listed = wrong_answers(marked.select(".right")[-1])
        for value, name, points in [
            (h, "Inverse fallacy", "[0]"),
            (p, "Base rate only", "[0"),
            (p * h, "Joint probability only", "[0]"),
            (h / (h + f), "Equal priors assumed", "[0"),
            (theorem(p, h, 1 - f)[2], "Specificity used as the false", "[0, or 2 if carried]"),
            (1 - answers[-1], "Complement of the answer", "[0"),
            (100 * answers[-1], "Percent for proportion", "[1"),
        ]:
            nearest = min(listed, key=lambda shown: abs(read(shown) - Fraction(value)))
            assert float(read(nearest)) == pytest.approx(float(value), rel=0.005)
            assert name in listed[nearest], text
            assert points in listed[nearest], text


def test_a_slip_that_is_carried_under_another_name_earns_the_later_points(printed):
    for _, _, (odds, ratio, *_), marked in (each for each in printed if each[0] == "fill-2"):
        listed = wrong_answers(marked.select(".right")[2])
        # The probability, and then the odds against, in place of the prior odds.
        for value in (odds / (1 + odds) * ratio, ratio / odds):
            nearest = min(listed, key=lambda shown: abs(read(shown) - Fraction(value)))
            assert "[0, or 1 if carried]" in listed[nearest]
        assert any(each.endswith("added to the odds [0]") for each in listed.values())


def test_no_part_can_be_copied_from_the_version_before(printed):
    for name in PROBLEMS:
        for one, other in pairwise(answers for each, _, answers, _ in printed if each == name):
            assert all(x != pytest.approx(y, rel=0.01) for x, y in zip(one, other, strict=True))


def test_the_key_explains_each_name_that_it_gives_a_wrong_value(printed):
    key = printed[0][3].find_parent("main")
    explained = {each.text.removesuffix(".") for each in key.select(".names b")}
    listed = {each.contents[0].strip() for each in key.select(".wrong li > span")}
    assert {name for each in listed for name in each.split("; or ")} == explained


def test_versions_differ_only_in_their_figures(printed):
    for name in PROBLEMS:
        texts = [text.replace("none of", "0 of") for each, text, *_ in printed if each == name]
        assert len(set(texts)) == MOST_VERSIONS
        assert len({frozenset(re.findall("[A-Za-z]+", text)) for text in texts}) == 1
        assert not re.search(r"Python|\w_\w|\w\.\w+\(|log₁₀", " ".join(texts))
