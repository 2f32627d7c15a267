// Saved copies of one notebook as rows of a list, each with what tells it from the others.
import { download, isAnswer, text, written } from "copies";
import { button, make } from "elements";
import { when } from "storage";

const linesOf = (cells) => cells.flatMap((cell) => text(cell).split("\n")).map((line) => line.trim()).filter(Boolean);

// The line of the student's that the fewest of the other copies have.
function ownLine({ notebook, issued }, others) {
  const cells = written(notebook, issued ?? []);
  const blank = new Set(linesOf((issued ?? []).map(([, source]) => ({ source }))));
  const lines = linesOf([...cells.filter(isAnswer), ...cells]).filter((line) => !blank.has(line));
  const theirs = others.map((other) => new Set(linesOf(other.cells)));
  const lackIt = (line) => theirs.filter((set) => !set.has(line)).length;
  return lines.reduce((best, line) => (lackIt(line) > lackIt(best) ? line : best), lines[0]) ?? "";
}

function progress({ notebook, issued }) {
  const all = notebook.cells.filter(isAnswer).length;
  return issued && all ? `${written(notebook, issued).filter(isAnswer).length} of ${all} answers begun` : "";
}

// The latest first. `present` is the notebook that the page shows, if it shows one.
export function rows(copies, { present, label, open }) {
  return [...copies].reverse().map((copy) => {
    const others = [present, ...copies.filter((each) => each !== copy).map((each) => each.notebook)].filter(Boolean);
    const save = button("Download", () => download(copy.notebook, copy.path.split("/").at(-1)));
    return make(
      "li",
      {},
      make("strong", {}, when(copy)),
      save,
      open ? button("Open", () => open(copy)) : "",
      make("small", {}, [label(copy), progress(copy)].filter(Boolean).join(" · ")),
      make("code", {}, ownLine(copy, others)),
    );
  });
}
