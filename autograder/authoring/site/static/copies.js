// Comparing, merging, reading and writing notebooks.
const MAX_UPLOAD_MB = 50;
const STAMP = "bayes_course_cells"; // as in model/stamp.py
const FINDER = "/finder";

// In a cell's metadata, so that it goes with the notebook to another device: why to look at it.
export const TO_CHECK = "bayes_course_to_check";

export const text = (cell) => [cell.source].flat().join("");
export const isAnswer = (cell) => Boolean(cell.metadata.nbgrader?.solution);
const cellId = (cell) => cell.id ?? cell.metadata.id; // the last is Colab's
const idOf = (cell) => cell.metadata.nbgrader?.grade_id ?? cellId(cell);
const isLocked = (cell) => cell.metadata.editable === false;
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

// The cells that `build` makes, which need no other to have run: a set's hidden set-up, and the
// one that finds the library on Colab. Any other folded cell is run in its place.
export const isSetUp = ({ id, metadata }) => metadata.cellView === "form" && (id === "find-bayeslab" || "nbgrader" in metadata);

export const cellsOf = (notebook) => notebook.cells.filter((cell) => !isSetUp(cell)).map((cell) => [idOf(cell), text(cell)]);

// Equal for two notebooks in which the same things are written, whatever has been run.
export const writing = (notebook) => JSON.stringify(notebook.cells.map(text));

export const isOfIssue = (copy, released) => same(copy.issued, cellsOf(released));

// The one of `editions`, from site/editions.py, whose stamp a problem set carries. The course keeps
// one record for those that differ only in their cells' ids.
export function editionOf(notebook, editions) {
  const entries = (stamp) => Object.entries(stamp ?? {}).filter(([key]) => key !== FINDER).sort();
  const checksums = (stamp) => entries(stamp).map(([, checksum]) => checksum).sort();
  const find = (form) => editions.find(({ stamp }) => same(form(stamp), form(notebook.metadata[STAMP])));
  return find(entries) ?? (find(checksums) && { ...find(checksums), isPresent: false });
}

// The cells that the student has written in, given the texts that the course issued.
export function written(notebook, issued) {
  const texts = new Set(issued.map(([, source]) => source));
  return notebook.cells.filter((cell) => !isLocked(cell) && !isSetUp(cell) && text(cell).trim() && !texts.has(text(cell)));
}

// A chapter's first run leaves out such a cell, as one that would fetch matplotlib.
export const isRunOnRequest = (metadata) => Boolean(metadata.tags?.includes("run-on-request"));

// A cell that is run on request keeps its output, since nothing else would bring it back.
export const withoutOutputs = (notebook) => ({
  ...notebook,
  cells: notebook.cells.map((cell) =>
    cell.outputs ? { ...cell, outputs: isRunOnRequest(cell.metadata) ? cell.outputs : [], execution_count: null } : cell,
  ),
});

const toCheck = (cell, reason) => ({ ...cell, metadata: { ...cell.metadata, [TO_CHECK]: reason } });

// The released notebook, with what the student wrote in `copy`. `marks` has, by nbgrader's id, the
// reason to check a cell again.
export function carriedOver(copy, released, marks = {}) {
  const issued = new Map(copy.issued ?? []);
  const [stamp, newStamp] = [copy.notebook, released].map((notebook) => notebook.metadata[STAMP]);
  const texts = new Set(released.cells.map(text));
  const isTheirs = (cell) => !isLocked(cell) && !isSetUp(cell) && text(cell) !== issued.get(idOf(cell));
  const wasIssued = (cell) => issued.has(idOf(cell)) || stamp?.[cellId(cell)] || texts.has(text(cell)) || !isTheirs(cell);
  // A set's stamp vouches for its questions, so none that has changed may keep its old words.
  const mayEdit = (home) => !isLocked(home) && (!newStamp || isAnswer(home) || stamp?.[home.id] === newStamp[home.id]);
  const find = (id, cell) => released.cells.find((each) => id(cell) && id(each) === id(cell));
  const byName = new Set(copy.notebook.cells.map((cell) => find(idOf, cell)));

  const cells = new Map(released.cells.map((cell) => [cell, cell]));
  const added = new Map([undefined, ...released.cells].map((cell) => [cell, []])); // after that cell
  const taken = new Set();
  let last;
  for (const cell of copy.notebook.cells) {
    const renamed = find(cellId, cell);
    const home = find(idOf, cell) ?? (byName.has(renamed) ? undefined : renamed);
    const isPasted = taken.has(home); // a pasted cell has the id of its original
    const fits = home && !isPasted && mayEdit(home) && home.cell_type === cell.cell_type;
    if (home && !isPasted) taken.add((last = home));
    if (fits && isTheirs(cell)) {
      const { source, attachments } = cell;
      cells.set(home, { ...home, source, ...(attachments && { attachments }) });
    } else if (isPasted ? !isLocked(cell) : !home && !wasIssued(cell)) {
      added.get(last).push(isPasted ? loose(cell) : cell);
    } else if (isTheirs(cell) && (!newStamp || isAnswer(cell) || (home && isAnswer(home))) && !texts.has(text(cell))) {
      added.get(last).push(toCheck(loose(cell), "loose"));
    }
    if (fits && cell.metadata[TO_CHECK]) cells.set(home, toCheck(cells.get(home), cell.metadata[TO_CHECK]));
  }
  const marked = (cell) => (Object.hasOwn(marks, idOf(cell)) ? toCheck(cell, marks[idOf(cell)]) : cell);
  const merged = released.cells.flatMap((cell) => [marked(cells.get(cell)), ...added.get(cell)]);
  return withoutOutputs({ ...released, cells: [...added.get(undefined), ...merged] });
}

// An ordinary cell, which no question owns.
const loose = (cell) => ({ ...cell, id: Math.random().toString(36).slice(2), metadata: {} });

// Jupyter runs the scripts in the outputs of a cell that says it is trusted.
const untrusted = (notebook) => ({
  ...notebook,
  cells: notebook.cells.map(({ metadata: { trusted, ...metadata }, ...cell }) => ({ ...cell, metadata })),
});

export function download(notebook, name) {
  const file = new Blob([JSON.stringify(untrusted(notebook), null, 1), "\n"], { type: "application/octet-stream" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name }).click();
}

export async function readUpload(file, released, name) {
  if (file.size > MAX_UPLOAD_MB * 2 ** 20) throw new Error(`${file.name} is larger than ${MAX_UPLOAD_MB} MB.`);
  let notebook;
  try {
    notebook = untrusted({ metadata: {}, ...JSON.parse(await file.text()) });
  } catch {
    throw new Error(`${file.name} is not a readable notebook. Choose the .ipynb file that you downloaded.`);
  }
  const theirs = new Set(cellsOf(notebook).flat().filter(Boolean));
  const shared = cellsOf(released).filter((cell) => cell.some((part) => theirs.has(part)));
  if (shared.length < released.cells.length / 2) {
    throw new Error(`${file.name} is not a copy of ${name}. Upload it on its own page.`);
  }
  return notebook;
}
