const table = document.getElementById("students");
const body = table.tBodies[0];
const headers = [...table.tHead.rows[0].cells];
const byText = new Intl.Collator(undefined, { numeric: true }).compare;

function sortBy(header) {
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  for (const other of headers) other.ariaSort = null;
  header.ariaSort = sign > 0 ? "ascending" : "descending";
  const numeric = "numeric" in header.dataset;
  const keyed = [...body.rows].map((row) => {
    const text = row.cells[header.cellIndex].textContent;
    return { row, key: numeric ? parseFloat(text) : text };
  });
  // Work without a score comes last either way: it is not a low score.
  const byNumber = (a, b) => isNaN(a) - isNaN(b) || sign * (a - b) || 0;
  keyed.sort((a, b) => (numeric ? byNumber(a.key, b.key) : sign * byText(a.key, b.key)));
  body.replaceChildren();
  for (const { row } of keyed) body.append(row);
}

for (const header of headers) header.addEventListener("click", () => sortBy(header));

// The marking page's rule, in marking/search.py: an id, or else a whole name, or else parts of one.
function words(text) {
  const plain = text.normalize("NFKD").replace(/([A-Za-z])[\u0300-\u036f]+/g, "$1").normalize();
  return (plain.toUpperCase().toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? []).sort().join(" ");
}

const students = [...body.rows].map((row) => {
  const [id, name, status] = [row.dataset.id, row.dataset.name, row.cells[1].textContent].map(words);
  return { row, id, name, all: `${id} ${name} ${status}` };
});

const filter = document.getElementById("filter");

function applyFilter() {
  const wanted = words(filter.value);
  const rules = [
    ({ row }) => row.dataset.id === filter.value.trim(),
    ({ id, name }) => wanted && (wanted === id || wanted === name),
    ({ all }) => wanted.split(" ").every((word) => all.includes(word)),
  ];
  const matches = rules.find((rule) => students.some(rule));
  for (const student of students) student.row.hidden = !matches?.(student);
}

filter.addEventListener("input", applyFilter);
// After Back, the browser puts the text back without an input event, just after this one.
addEventListener("pageshow", () => setTimeout(applyFilter));
