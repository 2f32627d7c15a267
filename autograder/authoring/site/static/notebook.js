// The page of a chapter or a problem set: its bar, its notices and its "Your work" dialog.
import { download, readUpload } from "copies";
import { Jupyter } from "jupyter";
import { when } from "storage";
import { Work } from "work";

const BUSY_AFTER_MS = 1000;
const SLOW_AFTER_MS = 60_000;

const $ = (id) => document.getElementById(id);
const make = (tag, values, ...children) => {
  const element = Object.assign(document.createElement(tag), values);
  element.append(...children);
  return element;
};
const button = (label, onclick) => make("button", { onclick }, label);

const config = JSON.parse($("config").textContent);
for (const [key, url] of Object.entries(config.urls)) config.urls[key] = new URL(url, location.href).href;
const name = config.path.split("/").at(-1);
const reload = () => button("Reload", () => location.reload());

let jupyter, work, busyTimer, slowTimer;

function setStatus(state, text) {
  $("status").dataset.state = state;
  $("status").textContent = text;
  $("stop").hidden = state !== "busy";
  clearTimeout(slowTimer);
  notice("slow");
  if (state === "loading") {
    const text = "Python is slow to load. The first visit fetches about 20 MB.";
    slowTimer = setTimeout(() => notice("slow", text, reload()), SLOW_AFTER_MS);
  }
}

// One notice for each key. Without a text, it is taken away.
function notice(key, text, ...buttons) {
  $(`notice-${key}`)?.remove();
  if (text) $("notices").append(make("div", { id: `notice-${key}`, className: "notice" }, make("p", {}, text), ...buttons));
}

const passingNotice = (text) => notice("passing", text, button("OK", () => notice("passing")));

function fail(error) {
  if (error) console.error(error);
  setStatus("off", "Python did not start");
  notice("failed", "Python could not be loaded. Check your connection. Your work is kept, and you can download it.", reload());
}

function showSaved() {
  $("saved").textContent = work.copy && work.isStored ? "Saved in this browser" : "";
}

function startJupyter() {
  jupyter?.close();
  clearTimeout(busyTimer);
  const own = (jupyter = new Jupyter(config));
  const on = (event, action) => own.addEventListener(event, () => own === jupyter && action());
  on("changed", () => work.change(own.notebook));
  on("status", watchPython);
  on("interrupt", () => own.status === "busy" && stop());
  on("restarting", async () => {
    setStatus("loading", "Restarting Python…");
    await own.pythonReady();
    if (own === jupyter) setStatus("ready", "Ready");
  });
  on("failed", fail);
  setStatus("loading", "Starting Python…");
}

// A chapter stays as plain text until it has run. A set can be typed in while Python loads.
async function showNotebook() {
  const own = jupyter;
  showSaved();
  notice("reissued");
  notice("unrun");
  if (work.isReissued) {
    const text = "This problem set has been reissued since you began. The new version will have your answers in it. Check them against the questions.";
    notice("reissued", text, button("Take the new version", () => replace(work.takeReissue, "This is the new version, with your answers.")));
  }
  // A blank set would look as if the student's answers were lost.
  $("reading").hidden = Boolean(work.copy) && !config.isChapter;
  await own.open($("stage"), work.notebook);
  if (!config.isChapter) {
    if (work.copy) offerToRun(own);
    reveal();
  }
  await own.pythonReady();
  if (own !== jupyter) return;
  if (config.isChapter) {
    setStatus("loading", "Running the chapter…");
    const timer = setTimeout(() => own === jupyter && ($("stop").hidden = false), 5 * BUSY_AFTER_MS);
    await own.runAll().catch(console.warn); // as when it is stopped
    clearTimeout(timer);
    await own.pythonReady();
    if (own !== jupyter) return;
  }
  reveal();
  setStatus("ready", "Ready");
}

// Saved cells keep their outputs, and so look as if this Python had run them.
function offerToRun(own) {
  const dismiss = () => notice("unrun");
  const run = async () => {
    dismiss();
    await own.pythonReady();
    await own.runAll().catch(console.warn); // as when it is stopped
  };
  const choices = make("div", { className: "actions" }, button("Run all", run), button("Not now", dismiss));
  notice("unrun", "Your answers are here, but Python has not run them yet.", choices);
}

// Puts the live notebook in the place of the plain text, at the line that the student has reached.
function reveal() {
  const reading = $("reading");
  if (!reading.hidden) {
    const { top, height } = reading.getBoundingClientRect();
    const [plain, live] = [[...reading.children], jupyter.cells];
    plain.forEach((cell, index) => {
      const folds = live[index]?.querySelectorAll("details");
      cell.querySelectorAll("details").forEach((fold, place) => folds?.[place]?.toggleAttribute("open", fold.open));
    });
    const index = plain.findIndex((cell) => cell.getBoundingClientRect().bottom > top + height / 2);
    if (reading.scrollTop > 0 && live[index]) {
      const [from, to] = [plain[index], live[index]].map((cell) => cell.getBoundingClientRect());
      const share = (top + height / 2 - from.top) / from.height;
      jupyter.scroller.scrollTop += to.top + share * to.height - height / 2;
    }
  }
  jupyter.frame.classList.remove("unseen");
  if (document.activeElement === reading) jupyter.frame.focus();
  reading.hidden = true;
}

function watchPython() {
  clearTimeout(busyTimer);
  if (jupyter.status === "busy") {
    // Each move of a slider makes Python busy for a moment, which is not worth a sign.
    const show = () => ($("status").dataset.state === "loading" ? watchPython() : setStatus("busy", "Running…"));
    busyTimer = setTimeout(show, BUSY_AFTER_MS);
  } else if ($("status").dataset.state === "busy") {
    setStatus("ready", "Ready");
  }
}

function stop() {
  reveal();
  $("stop").hidden = true;
  passingNotice("Stopped. What you wrote is kept, but Python has forgotten its values. Mend the cell, then run the cells from the top.");
  jupyter.restart().catch(fail);
}

async function replace(action, done) {
  try {
    await action();
  } catch (error) {
    Object.assign($("refusal"), { hidden: false, textContent: error.message });
    return $("work").open || $("work").showModal();
  }
  $("work").close();
  passingNotice(`${done} Earlier copies are under “Your work”.`);
  startJupyter();
  showNotebook().catch(fail);
}

async function openDialog() {
  const row = (copy) =>
    make(
      "li",
      {},
      make("span", {}, when(copy)),
      button("Download", () => download(copy.notebook, name)),
      button("Open", () => replace(() => work.replace(copy), `This is your copy from ${when(copy)}.`)),
    );
  const copies = await work.earlier().catch(() => []);
  $("earlier").replaceChildren(...(copies.length ? copies.reverse().map(row) : [make("li", {}, "None yet.")]));
  $("refusal").hidden = true;
  $("work").showModal();
}

function giveWay() {
  jupyter?.close();
  jupyter = undefined;
  clearTimeout(busyTimer);
  $("work").close();
  $("notices").replaceChildren();
  $("reading").hidden = $("download").disabled = $("open-work").disabled = true;
  setStatus("off", "Paused");
  notice("elsewhere", "You have changed this notebook in another tab.", button("Continue here", () => location.reload()));
}

async function main() {
  startJupyter();
  work = new Work(config.path, await (await fetch(config.urls.notebook)).json(), !config.isChapter);
  work.addEventListener("elsewhere", giveWay);
  work.addEventListener("saved", () => (notice("unsaved"), showSaved()));
  work.addEventListener("saved", () => config.isChapter || navigator.storage?.persist?.(), { once: true });
  work.addEventListener("unsaved", () => {
    showSaved();
    if (!$("notice-unsaved")) notice("unsaved", "This browser is not saving your work. Press Download before you leave.");
  });
  await work.load();
  if (config.isChapter && work.isReissued) {
    await work.takeReissue();
    passingNotice("This chapter has been updated. Your changes are carried over, and your earlier copy is under “Your work”.");
  }
  addEventListener("beforeunload", (event) => work.isStored || event.preventDefault());
  $("stop").onclick = stop;
  $("download").onclick = () => download(work.notebook, name);
  $("open-work").onclick = openDialog;
  $("fresh").onclick = () => replace(work.takeFresh, "This is a fresh copy.");
  $("choose").onclick = () => $("upload").click();
  $("upload").onchange = async ({ target }) => {
    const [file] = target.files;
    await replace(async () => work.takeUpload(await readUpload(file, work.released, name)), `This is ${file.name}.`);
    target.value = "";
  };
  $("download").disabled = $("open-work").disabled = false;
  await showNotebook();
}

main().catch(fail);
