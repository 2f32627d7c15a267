"""Named markers, their shares, and what the class report says of them."""

import random
import socket

import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner

from autograder.cli import main
from autograder.common.errors import CourseError
from autograder.gradebook.gradebook import Gradebook
from autograder.marking.address import Address
from autograder.marking.links import Links, read_links
from autograder.marking.refresh import refresh
from autograder.marking.session import MarkingSession
from autograder.marking.shares import read_shares
from autograder.model.course import Course
from autograder.workflows import markers
from tests.support.marking import Marker, serve_marking
from tests.support.recorded import WHY, entries, mark_in_formgrader, record, result


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    record(course, *(result(f"s{n}") for n in range(20)), result("blank", prose=""))
    markers.add(course, ["Ana", "Bén <b>"])
    return course


def work_through(course, name, score):
    """Mark whatever `N` leads to, and return the places."""
    marker, places = Marker(MarkingSession(course, "quiz"), name), set()
    while marker.ask("show", move="waiting")["waiting"]:
        places.add(marker.give(score=score)["place"])
    return places


def report_rows(course):
    refresh(course, "quiz")
    page = BeautifulSoup((course.reports("quiz") / "index.html").read_bytes(), "html.parser")
    return [" ".join(row.get_text(" ").split()) for row in page.select("#markers tbody tr")][1:]


def test_each_marker_is_led_through_their_share_and_a_harsh_one_shows(course):
    assert report_rows(course) == []
    assert markers.share(course, "quiz", "why", ["ana=50%", "bén <b>=30%"]) == [
        "Explain the result (why): 20 answers left to mark",
        "  Ana: 10",
        "  Bén <b>: 6",
        "  In nobody's share: 4",
    ]
    assert len(work_through(course, "Ana", 3)) == 10
    assert report_rows(course) == ["Ana 10 of 10 10 3 / 3 –", "Bén <b> 0 of 6 0 – / 3 –"]
    assert len(work_through(course, "Cy", 3)) == 4
    assert len(work_through(course, "Bén <b>", 1)) == 6
    assert report_rows(course)[1:] == ["Bén <b> 6 of 6 6 1 / 3 Lower −2.0", "Cy – 4 3 / 3 +0.8"]


def test_a_new_division_shares_what_is_left_and_credits_nobody_with_anothers_marks(course):
    markers.add(course, ["Cy", "Di"])
    markers.share(course, "quiz", "why", ["Ana=65%", "Cy"])
    work_through(course, "Ana", 3)
    markers.revoke(course, ["Cy"])
    assert markers.share(course, "quiz", "why", ["Ana", "Di"])[1:] == ["  Ana: 4", "  Di: 3"]
    assert report_rows(course) == ["Ana 0 of 4 13 3 / 3 –", "Di 0 of 3 0 – / 3 –"]

    di = Marker(MarkingSession(course, "quiz"), "Di")
    hers = di.ask("show", move="waiting")["place"]
    ana = Marker(di.session, "Ana")
    ana.ask("show", move="stay", place=hers)
    ana.give(score=3)
    assert report_rows(course) == ["Ana 0 of 4 14 3 / 3 –", "Di 0 of 2 0 – / 3 –"]
    assert len(work_through(course, "Di", 3)) == 2

    record(course, *(result(f"late{n}") for n in range(5)))
    assert (len(work_through(course, "Ana", 3)), len(work_through(course, "Di", 3))) == (6, 3)


def test_a_mark_belongs_to_whoever_last_gave_its_score(course):
    session = MarkingSession(course, "quiz")

    def after(name, **changes):
        marker = Marker(session, name)
        marker.open("s0")
        return marker.give(**changes)["mark"]["marker"]

    assert after("Ana", by_rubric=True, items=[1]) == "Ana"
    assert after("Ben", comment="Clear.") == "Ana"
    ben = Marker(session, "Ben")
    ben.open("s0")
    assert ben.edit(points=[(1, "1.5")])["mark"]["marker"] == "Ana"
    record(course, result("s0", prose="Changed."))
    record(course, result("s0"))
    assert (entries(course, "s0")[WHY].score, entries(course, "s0")[WHY].marker) == (1.5, "Ana")
    assert after("Ben", by_rubric=False, score=1) == "Ben"
    mark_in_formgrader(course, "s0", WHY, 2)
    assert entries(course, "s0")[WHY].marker == ""


def test_shares_that_make_a_whole_give_out_every_answer_evenly(course):
    rng, links = random.Random(1), Links(dict.fromkeys("abcdefghijk", ""))
    with Gradebook(course) as book, book.marking():
        queues = book.marks(book.assignment("quiz")).queues
        for _ in range(30):
            names = rng.sample(sorted(links.tokens), rng.randint(1, 10))
            fixed = [f"Instructor={rng.uniform(1, 99):.1f}%"] * rng.randrange(2)
            queues.share_out(WHY, read_shares([*fixed, *names], links))
            owners = [place.owner for place in queues.of(WHY) if place.needs_marker]
            sizes = [owners.count(name) for name in names]
            assert len(owners) == 20 and all(owners) and max(sizes) - min(sizes) <= 1


@pytest.mark.parametrize(
    ("command", "refusal"),
    [
        ("share quiz why Anna", "No marker is called “Anna”"),
        ("share quiz why Ana ana", "named twice"),
        ("share quiz why Ana=40", "such as Ana=40%"),
        ("share quiz why Ana=70% Instructor=40%", "110%"),
        ("share quiz why Ana=100% Instructor", "leaves nothing"),
        ("share quiz Q9 Ana", "Q2 (why)"),
        ("share exam why Ana", "has not been graded"),
        ("add Cy a=b", "cannot be a marker's name"),
        ("add Cy instructor", "whoever runs"),
        ("revoke Ana Cy", "No marker is called"),
    ],
)
def test_a_slip_is_explained_and_changes_nothing(course, monkeypatch, command, refusal):
    monkeypatch.chdir(course.root)
    before = read_links(course)
    done = CliRunner().invoke(main, ["markers", *command.split()])
    assert done.exit_code == 1 and refusal in done.output
    assert read_links(course) == before
    assert course.marker_links.stat().st_mode & 0o077 == 0


def test_a_second_mark_leaves_the_links_already_sent_as_they_are(course):
    with serve_marking(course, "quiz"):
        sent = markers.list_markers(course)
        for port in (None, 0):
            with serve_marking(course, "quiz", port=port):
                assert markers.list_markers(course) == sent
    with socket.create_server(("127.0.0.1", read_links(course).port)):
        with serve_marking(course, "quiz", port=None):
            assert markers.list_markers(course) == sent
        with serve_marking(course, "quiz", port=0):
            assert markers.list_markers(course) != sent, "the instructor chose another address"


@pytest.mark.parametrize(
    ("address", "refusal"),
    [
        ({"url": "http://marking.example.edu/", "port": 0}, "plain HTTP"),
        ({"url": "https://hub.example.edu/services/marking"}, "Also give --port"),
        ({"url": "hub.example.edu"}, "not an address"),
        ({"url": "https://localhost:port/"}, "not an address"),
        ({"certificate": __file__}, "Also give --url"),
        ({"certificate": __file__, "url": "https://localhost/"}, "PEM"),
        ({"certificate": __file__, "url": "http://localhost/"}, "begins with https"),
        ({"key": __file__}, "goes with"),
        ({"ip": "marking.example.edu"}, "plain HTTP"),
    ],
)
def test_an_unsafe_or_incomplete_address_is_refused(monkeypatch, address, refusal):
    monkeypatch.delattr("autograder.marking.address.bind_sockets")  # nothing may listen
    with pytest.raises(CourseError, match=refusal):
        Address(**address).listen(None)
