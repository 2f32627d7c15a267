"""Chapter 1 on the course site, beside a bare JupyterLite notebook with one slider.

    make pyodide && python -m benchmarks.site [RUNS]

Each run is a first visit in a new Chromium profile, a second after restarting the browser, and then
the next page. Times are from the request for the page. The site and Pyodide are served compressed
from this machine: at full speed, and once at 10 Mbit/s with no latency.
"""

import json
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from statistics import median

import nbformat
from playwright.sync_api import sync_playwright

from autograder.workflows.site import site
from benchmarks.timing import table, timed
from tests.support.courses import new_course
from tests.support.jupyterlab import find_chromium
from tests.support.web_host import web_host

MOVES = 21
REST_MS = 200
PATIENCE_MS = 300_000
SLOW_MBIT_S = 10

BARE_CELLS = (
    "%pip install -q ipywidgets",
    """import ipywidgets
slider, label = ipywidgets.IntSlider(50), ipywidgets.HTML("50").add_class("answer")
slider.observe(lambda change: setattr(label, "value", str(change.new)), "value")
ipywidgets.VBox([slider, label])""",
)

# From the next key press to the end of the first frame in which `answer` has changed.
TIME_NEXT_MOVE = """answer => {
  window.move = new Promise(resolve => {
    let start;
    addEventListener("keydown", event => { start = event.timeStamp; }, {once: true, capture: true});
    new MutationObserver((_, observer) => {
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    }).observe(answer, {subtree: true, childList: true});
  });
}"""


@dataclass(frozen=True)
class Notebook:
    address: str
    next_address: str
    has_text: str  # in JavaScript
    is_live: str
    widget: str  # a selector for what holds the slider
    answer: str  # and for what the slider changes


OURS = Notebook(
    "ours/course/01_bayes_theorem.html",
    "ours/course/02_odds_form.html",
    "performance.getEntriesByName('first-contentful-paint').length",
    """document.querySelector('#status').dataset.state === 'ready'
        && frames[0].document.querySelector('.bayeslab-picture svg')""",
    ".bayeslab-explorer",
    ".bayeslab-picture",
)
BARE = Notebook(
    "bare/notebooks/index.html?path=slider.ipynb",
    "bare/notebooks/index.html?path=next.ipynb",
    "document.querySelector('.jp-RenderedMarkdown h1')",
    # It is run the moment that it can be, sooner than a person would.
    """jupyterapp.shell.currentWidget.sessionContext.session?.kernel?.status === 'idle'
        && (window.run ??= jupyterapp.commands.execute('notebook:run-all-cells'))
        && document.querySelector('[role=slider]')""",
    ".widget-vbox",
    ".answer",
)
PS1 = replace(
    OURS,
    address="ours/course/ps1/ps1.html",
    is_live="document.querySelector('#status').dataset.state === 'ready'",
)


def build_bare(folder, output):
    """JupyterLite as its own command builds it, with ipywidgets' wheels on the site."""
    cells = [
        nbformat.v4.new_markdown_cell("# A slider"),
        *map(nbformat.v4.new_code_cell, BARE_CELLS),
    ]
    kernel = {"name": "python", "display_name": "Python (Pyodide)"}
    (folder / "files").mkdir(parents=True)
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    for name in ("slider", "next"):
        nbformat.write(notebook, folder / f"files/{name}.ipynb")
    wheels = [f"{name}=={version(name)}" for name in ("comm", "ipywidgets", "jupyterlab_widgets")]
    download = [sys.executable, "-m", "pip", "download", "--no-deps", "--dest", folder / "pypi"]
    subprocess.run([*download, *wheels], check=True, capture_output=True)
    installed = Path(sys.prefix, "share/jupyter/labextensions")
    extensions = ["@jupyterlite/pyodide-kernel-extension", "@jupyter-widgets/jupyterlab-manager"]
    build = {"ignore_sys_prefix": ["federated_extensions"], "no_sourcemaps": True}
    build["federated_extensions"] = [str(installed / name) for name in extensions]
    (folder / "jupyter_lite_config.json").write_text(json.dumps({"LiteBuildConfig": build}))
    page = {"jupyter-config-data": {"exposeAppInBrowser": True}}
    (folder / "jupyter-lite.json").write_text(json.dumps(page))
    timed(folder, "jupyter-lite", "build", "--output-dir", output)


@contextmanager
def browser_page(tool, host, profile):
    with tool.chromium.launch_persistent_context(
        profile, executable_path=find_chromium(), args=[host.trusting_flag], proxy=host.proxy
    ) as browser:
        page = browser.pages[0]
        page.set_default_timeout(PATIENCE_MS)
        page.wait_for_timeout(1000)  # the browser's own start is not the page's
        yield page


def visit(page, host, notebook):
    """Seconds to text and to a live page, and megabytes fetched."""
    before = host.bytes_sent
    page.goto(host.url + notebook.address, wait_until="commit")
    text, live = (
        page.wait_for_function(f"() => ({state}) && performance.now()", polling=25).json_value()
        for state in (notebook.has_text, notebook.is_live)
    )
    page.wait_for_timeout(1500)  # for what the page still fetches or stores
    return text / 1000, live / 1000, (host.bytes_sent - before) / 1e6


def time_slider(frame, notebook):
    widget, times = frame.locator(notebook.widget).first, []
    widget.scroll_into_view_if_needed()
    widget.get_by_role("slider").first.focus()
    answer = widget.locator(notebook.answer).element_handle()
    for move in range(MOVES):
        answer.evaluate(TIME_NEXT_MOVE)
        frame.page.keyboard.press("ArrowLeft" if move % 2 else "ArrowRight")
        times.append(frame.evaluate("move"))
        frame.wait_for_timeout(REST_MS)
    return median(times)


def sitting(tool, host, notebook, with_slider):
    """One run's figures, by their row in the table."""
    with tempfile.TemporaryDirectory() as profile:
        with browser_page(tool, host, profile) as page:
            text, first, megabytes = visit(page, host, notebook)
        with browser_page(tool, host, profile) as page:
            _, second, _ = visit(page, host, notebook)
            moves = {"move": time_slider(page.frames[-1], notebook)} if with_slider else {}
            _, later, _ = visit(page, host, replace(notebook, address=notebook.next_address))
    return {"text": text, "first": first, "second": second, "next": later, "MB": megabytes} | moves


def other_ways_in(tool, host):
    """First visits to ps1, and to chapter 1 once the front page has prepared Python."""
    with tempfile.TemporaryDirectory() as profile, browser_page(tool, host, profile) as page:
        _, ps1, megabytes = visit(page, host, PS1)
    with tempfile.TemporaryDirectory() as profile, browser_page(tool, host, profile) as page:
        with page.expect_worker() as started:
            page.goto(f"{host.url}ours/")
        with started.value.expect_event("close", timeout=PATIENCE_MS):
            pass
        front = page.evaluate("performance.now()") / 1000
        _, chosen, _ = visit(page, host, OURS)
    return {"ps1": ps1, "ps1 MB": megabytes, "front": front, "chosen": chosen}


def measure(tool, host, runs):
    """The median figures of the site and of bare JupyterLite, which take turns."""
    turns = [[sitting(tool, host, each, run == 0) for each in (OURS, BARE)] for run in range(runs)]
    ours, bare = (
        {row: median(run[row] for run in side if row in run) for row in side[0]}
        for side in zip(*turns, strict=True)
    )
    return ours | other_ways_in(tool, host), bare


def show(heading, ours, bare):
    rows = (  # with the figure of ours, and that of bare JupyterLite to set beside it
        ("Chapter 1: text on screen, first visit", "text", "text", "s"),
        ("Chapter 1: live, first visit", "first", "first", "s"),
        ("Chapter 1: live, first visit, after the front page", "chosen", "first", "s"),
        ("Chapter 1: live, second visit", "second", "second", "s"),
        ("The next page: live", "next", "next", "s"),
        ("ps1: live, first visit", "ps1", "first", "s"),
        ("Slider to screen", "move", "move", "ms"),
        ("Chapter 1: fetched on a first visit", "MB", "MB", "MB"),
        ("ps1: fetched on a first visit", "ps1 MB", "MB", "MB"),
    )
    table(
        (heading, "The site", "Bare JupyterLite, one slider", "Ratio"),
        *(
            (label, f"{ours[a]:.1f} {unit}", f"{bare[b]:.1f} {unit}", f"{bare[b] / ours[a]:.1f}×")
            for label, a, b, unit in rows
        ),
        ("The front page prepares Python in", f"{ours['front']:.1f} s", "", ""),
    )


def main(runs=2):
    with tempfile.TemporaryDirectory() as name, sync_playwright() as tool:
        folder = Path(name)
        site(new_course(folder / "course", keep=["ps1"]), folder / "www/ours")
        build_bare(folder / "lite", folder / "www/bare")
        with web_host(folder / "www") as host:
            host.compress_in_advance()
            show("With no network", *measure(tool, host, runs))
            host.megabits_per_s = SLOW_MBIT_S
            show(f"At {SLOW_MBIT_S} Mbit/s", *measure(tool, host, 1))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
