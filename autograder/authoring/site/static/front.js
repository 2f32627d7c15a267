// Shows when the student last worked on each problem set, and their work on withdrawn pages.
// Meanwhile it starts Python once, so that the page they choose finds it fetched and compiled.
import { rows } from "listing";
import { readAll, when } from "storage";

async function prepare() {
  const urls = JSON.parse(document.getElementById("python").textContent);
  for (const [key, url] of Object.entries(urls)) urls[key] = new URL(url, location.href).href;
  if (navigator.connection?.saveData || (await globalThis.caches?.match(urls.pyodide))) return;
  const worker = new Worker(urls.python, { type: "module", name: JSON.stringify(urls) });
  worker.onmessage = ({ data }) => (data.kept || data.failed) && worker.terminate();
}

prepare().catch(console.warn);

const { current, earlier } = await readAll();
for (const note of document.querySelectorAll(".saved")) {
  const copy = current.find(({ path }) => path === note.closest("li").dataset.path);
  if (copy) note.textContent = `Saved ${when(copy)}`;
}

const onSite = new Set([...document.querySelectorAll("[data-path]")].map((card) => card.dataset.path));
const copies = [...earlier, ...current].filter(({ path }) => !onSite.has(path));
const section = document.getElementById("withdrawn");
for (const path of new Set(copies.map((copy) => copy.path))) {
  const own = copies.filter((copy) => copy.path === path);
  section.querySelector("ul").append(...rows(own, { label: () => path }));
}
section.hidden = !copies.length;
