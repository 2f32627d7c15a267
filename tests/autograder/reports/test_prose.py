"""Whatever a student types comes out as inert HTML, with none of it lost."""

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.reports import prose

ACTIVE = [
    "<script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "<style>body{display:none}</style>",
    "[here](javascript:alert(1))",
    "<https://example.invalid/>",
    "![a](https://example.invalid/a.png)",
    r"$\text{<img src=x onerror=alert(1)>}$",
    r"$\text{&#x3C;script&#x3E;alert(1)}$",
    r"$\href{javascript:alert(1)}{x}$",
    r"$\style{position:fixed}{x}$",
    r'$\class{a" onclick="alert(1)}{x}$',
    r"$\hspace{-900em}x$",
    '<math data-tex="><img src=x>" width="-9em"><mspace width="-9em" class="a"></mspace></math>',
    "```x onclick=alert(1)\nx\n```",
]


def parsed(html):
    return BeautifulSoup(html, "html.parser")


def assert_inert(html):
    html.encode()
    for tag in parsed(html).find_all():
        assert tag.name not in {"script", "style", "img", "a", "iframe", "form", "svg", "h1"}
        assert not any(name.startswith("on") for name in tag.attrs)
        assert not {"href", "src", "style", "id"} & set(tag.attrs)
        assert not tag.get("width", "").startswith("-")


@pytest.mark.parametrize("text", ACTIVE)
@pytest.mark.parametrize("render", [prose.students, prose.staff])
def test_active_content_is_inert(render, text):
    assert_inert(render(text))


def test_mathematics_becomes_mathml():
    page = parsed(prose.students(r"So $P(H \mid E) < 1%$ and $$\frac{99}{10098}$$"))
    inline, block = page.find_all("math")
    assert inline.text == "P(H∣E)<1%"
    assert block["display"] == "block"
    assert [part.text for part in block.mfrac.children] == ["99", "10098"]


@pytest.mark.parametrize(
    ("text", "formulas", "whole"),
    [
        (r"It is $\approx$1%, or 2$\times$3 in $ n $.", ["≈", "×", "n"], "It is ≈1%, or 2×3 in n."),
        ("Pay $50 or $20, as $x$ is $2 $.", ["x", "2"], "Pay $50 or $20, as x is 2."),
        (
            r"Pay \$5 if \\(a_1\\) or \\[b\\] but not `$c$`",
            ["a1", "b"],
            "Pay $5 if a1 or b but not $c$",
        ),
    ],
)
def test_mathematics_is_found_where_jupyterlab_finds_it(text, formulas, whole):
    page = parsed(prose.students(text))
    assert ([each.text for each in page("math")], page.text.strip()) == (formulas, whole)


def test_aligned_equations_become_a_table():
    page = parsed(prose.students(r"$$\begin{aligned} a &= 1 \\ b &= 2 \end{aligned}$$"))
    assert [row.text for row in page.find_all("mtr")] == ["a=1", "b=2"]


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5 an alert and $2000 a miss.",
        "if a <b and c> d <!-- aside -->",
        "See [this](https://example.invalid/page).",
        "[note]: important",
    ],
)
def test_what_is_not_markup_is_shown_as_typed(text):
    assert parsed(prose.students(text)).text.strip() == text


@pytest.mark.parametrize(
    "text",
    [
        "> " * 500 + "kept",
        "- " * 500 + "kept",
        "![" * 5_000 + "kept",
        "*a " * 50_000 + "kept",
        "$" + "{" * 900 + "kept" + "}" * 900 + "$",
        r"$\def\a{\a\a\a\a\a\a\a\a}\a kept$",
        r"$\newcommand{\a}[999999999]{x}\a kept$",
        r"$\left( \frac{kept$",
        r"$\phantom{kept}$",
        "\ud83d kept \x00",
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_pathological_text_is_still_shown(text):
    html = prose.students(text)
    assert_inert(html)
    assert "kept" in parsed(html).text


def test_a_small_text_cannot_make_a_huge_table():
    text = "|a" * 300 + "\n" + "|-" * 300 + "\n" + "a\n" * 2_000
    assert len(prose.students(text)) < 2 * len(text)


def test_endless_text_is_cut_and_says_so():
    assert "(800,000 more characters)" in prose.students("x" * 1_000_000)


PIECES = [*ACTIVE, *"$${}[]()_^&|\\\n#>`*\ud800", r"\frac", r"\begin{matrix}", r"\sqrt", "$$", "x"]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=25).map("".join))
def test_any_text_is_inert(text):
    assert_inert(prose.students(text))
