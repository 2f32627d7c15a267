"""Explorers against `interact`, from slider to screen, and the cost of a chapter's first cell.

    python -m benchmarks.explorers [EXPLORER ...]

Both sides run in one notebook in JupyterLab and Chromium, and take turns. A move is timed in the
page, from the key press on the slider to the end of the first frame that holds the new picture.
"""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from bayeslab import explore
from tests.support.jupyterlab import find_chromium, serve

ROOT = Path(__file__).resolve().parent.parent
MOVES = 31
# Long enough for the messages that trail a move to die down before the other side's turn.
REST_MS = 200
IMPORT_RUNS = 3
BARE_IMPORTS = "import matplotlib.pyplot, ipywidgets"

TIME_A_MOVE = """async (cell, key) => {
  const picture = () => cell.querySelector(".jupyter-widgets img, img.jupyter-widgets");
  const old = picture().src;
  const changed = new Promise(resolve => {
    const observer = new MutationObserver(() => {
      if (picture() && picture().src !== old) { observer.disconnect(); resolve(); }
    });
    observer.observe(cell, {subtree: true, childList: true, attributeFilter: ["src"]});
  });
  const start = performance.now();
  cell.querySelector("[role=slider]").dispatchEvent(new KeyboardEvent("keydown", {key}));
  await changed;
  if (!picture().complete) await new Promise(resolve => { picture().onload = resolve; });
  await new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - start;
}"""

WATCH_A_DRAG = """cell => {
  const picture = cell.querySelector("img.widget-image");
  const height = cell.offsetHeight;
  const seen = window.drag = {flickers: 0, late: 0, released: false, over: false};
  new MutationObserver(() => { seen.late += seen.released; })
    .observe(picture, {attributeFilter: ["src"]});
  addEventListener("mouseup", () => { seen.released = true; }, {once: true, capture: true});
  const look = () => {
    seen.flickers += !picture.isConnected || !picture.naturalWidth || cell.offsetHeight !== height;
    if (!seen.over) requestAnimationFrame(look);
  };
  look();
}"""


@dataclass
class SliderTiming:
    explorer: str
    ours_ms: float
    interact_ms: float
    flickers: int
    # The frame being painted at release, and the frame for where the slider stopped, make two.
    frames_after_release: int

    @property
    def ratio(self):
        return self.interact_ms / self.ours_ms


@dataclass
class FirstCellTiming:
    chapter: str
    ours_s: float
    imports_s: float

    @property
    def ratio(self):
        return self.ours_s / self.imports_s


def measure(names=None):
    """A SliderTiming for each explorer, and a FirstCellTiming for each chapter."""
    return time_sliders(names or dir(explore)), time_first_cells()


def time_sliders(names):
    ours = "explorer = getattr(explore, next(names)); explorer()"
    with _notebook(ours, "interact_with(explorer)", f"names = iter({list(names)})") as notebook:
        notebook.run_cell(2)
        timings = []
        for name in names:
            times = _take_turns(notebook, 2)
            drag = _drag(notebook.page, notebook.cell(0))
            timings.append(SliderTiming(name, *times, drag["flickers"], drag["late"]))
        return timings


def time_floor():
    """Milliseconds for a slider that only swaps ready-made pictures: JupyterLab's own share."""
    with _notebook("ready_made(explore.icon_array)") as notebook:
        return _take_turns(notebook, 1)[0]


@contextmanager
def _notebook(*sources):
    imports = (
        f"import sys; sys.path.insert(0, {str(ROOT)!r})\n"
        "from bayeslab import explore\n"
        "from benchmarks.interact_baseline import interact_with, ready_made"
    )
    with tempfile.TemporaryDirectory() as folder, serve(folder) as lab, sync_playwright() as tool:
        lab.write("race.ipynb", *sources, imports)
        browser = tool.chromium.launch(executable_path=find_chromium())
        page = browser.new_page(viewport={"width": 1000, "height": 1300})
        notebook = lab.open(page, "race.ipynb")
        notebook.run_cell(len(sources))
        yield notebook


def _take_turns(notebook, count):
    """Run the first cells, and move each one's slider in turn. The median time for each."""
    cells = [notebook.cell(index) for index in range(count)]
    for index, cell in enumerate(cells):
        notebook.run_cell(index)
        cell.locator(".jupyter-widgets img").wait_for()
    cells[0].scroll_into_view_if_needed()
    notebook.page.wait_for_timeout(1000)
    handle = cells[0].get_by_role("slider").first
    place, last = (float(handle.get_attribute(f"aria-value{part}")) for part in ("now", "max"))
    times, step = [[] for _ in cells], 1
    for _ in range(MOVES):
        step = step if 0 <= place + step <= last else -step
        place += step
        for cell, taken in zip(cells, times, strict=True):
            taken.append(cell.evaluate(TIME_A_MOVE, "ArrowRight" if step > 0 else "ArrowLeft"))
            notebook.page.wait_for_timeout(REST_MS)
    return [median(taken) for taken in times]


def _drag(page, cell):
    """Sweep the slider to and fro with the mouse, and let go while it is moving."""
    track = cell.locator(".noUi-base").first.bounding_box()
    cell.get_by_role("slider").first.hover()
    cell.evaluate(WATCH_A_DRAG)
    page.mouse.down()
    for share in 0, 1, 0.2:
        page.mouse.move(track["x"] + share * track["width"], track["y"], steps=25)
    page.mouse.up()
    page.wait_for_timeout(700)
    return page.evaluate("() => Object.assign(drag, {over: true})")


def time_first_cells():
    timings = []
    for chapter in sorted((ROOT / "course").glob("*.ipynb")):
        cells = json.loads(chapter.read_text(encoding="utf-8"))["cells"]
        first = next("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
        runs = [(_time_cell(first), _time_cell(BARE_IMPORTS)) for _ in range(IMPORT_RUNS)]
        timings.append(FirstCellTiming(chapter.stem, *map(median, zip(*runs, strict=True))))
    return timings


def _time_cell(source):
    """Seconds that a cell takes in a new IPython shell, with what a kernel has already loaded."""
    script = (
        "import sys, time, ipykernel.ipkernel, IPython\n"
        "shell, start = IPython.InteractiveShell.instance(), time.perf_counter()\n"
        "shell.run_cell(sys.argv[1]).raise_error()\n"
        "print('\\n', time.perf_counter() - start)"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", script, source],
        cwd=ROOT / "course",
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": ""},
    )
    return float(output.split()[-1])


def main():
    sliders, first_cells = measure(sys.argv[1:])
    print("\n| Explorer | Ours | `interact` | Ratio | Flickers | Frames after release |")
    print("|---|---|---|---|---|---|")
    for each in sliders:
        print(
            f"| {each.explorer} | {each.ours_ms:.0f} ms | {each.interact_ms:.0f} ms "
            f"| {each.ratio:.1f}× | {each.flickers} | {each.frames_after_release} |"
        )
    print(f"\nA slider that only swaps ready-made pictures takes {time_floor():.0f} ms.")
    print("\n| Chapter | First cell | pyplot and ipywidgets | Ratio |\n|---|---|---|---|")
    for each in first_cells:
        print(
            f"| {each.chapter} | {each.ours_s:.2f} s | {each.imports_s:.2f} s | {each.ratio:.2f}× |"
        )


if __name__ == "__main__":
    main()
