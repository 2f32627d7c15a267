// The page of a chapter or a problem set: its bar, its notices and its "Your work" dialog.
import { cellsOf, download, readUpload, written } from "copies";
import { make } from "elements";
import { Jupyter } from "jupyter";
import { rows } from "listing";
import { dismiss, dismissAll, notice } from "notices";
import { when } from "storage";
import { Work } from "work";

const BUSY_AFTER_MS = 1000;
const SLOW_AFTER_MS = 60_000;
// Some releases of iOS 18 crash Python (WebKit bug 293113). An iPad calls itself a Mac, but has touch.
const IS_IOS = /iPhone|iPad|Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 0;

const $ = (id) => document.getElementById(id);

const config = JSON.parse($("config").textContent);
for (const [key, url] of Object.entries(config.urls)) config.urls[key] = new URL(url, location.href).href;
const name = config.path.split("/").at(-1);
const RELOAD = ["Reload", () => location.reload()];

let jupyter, work, busyTimer, slowTimer;

function setStatus(state, text) {
  $("status").dataset.state = state;
  $("status").textContent = text;
  $("stop").hidden = state !== "busy";
  clearTimeout(slowTimer);
  dismiss("slow");
  if (state === "loading") {
    const text = `Python is slow to load. The first visit fetches about 12 MB. ${IS_IOS ? "If it never starts, update iOS or iPadOS in Settings." : ""}`;
    slowTimer = setTimeout(() => notice("slow", text, RELOAD), SLOW_AFTER_MS);
  }
}

function fail(error) {
  if (error) console.error(error);
  setStatus("off", "Python did not start");
  const advice = IS_IOS ? "Check your connection, and update iOS or iPadOS in Settings." : "Check your connection.";
  notice("failed", `Python could not be loaded. ${advice} You can still type and download.`, RELOAD);
}

function showSaved() {
  $("saved").textContent = work.copy && work.isStored ? "Saved in this browser" : "";
}

function startJupyter() {
  jupyter?.close();
  clearTimeout(busyTimer);
  const own = (jupyter = new Jupyter(config));
  const on = (event, action) => own.addEventListener(event, ({ detail }) => own === jupyter && action(detail));
  on("changed", () => work.change(own.notebook));
  on("status", watchPython);
  on("interrupt", () => own.status === "busy" && stop());
  on("restarting", async () => {
    setStatus("loading", "Restarting Python…");
    await own.pythonReady();
    if (own === jupyter) setStatus("ready", "Ready");
  });
  on("run", () => dismiss("stopped", "setUp"));
  on("setUpFailed", (error) =>
    notice("setUp", `The set-up of this notebook failed, so its figures and checks may be missing. If that lasts, tell your instructor this: ${error}`),
  );
  on("failed", fail);
  setStatus("loading", "Starting Python…");
}

// A chapter stays as plain text until it has run. A set can be typed in while Python loads.
async function showNotebook() {
  const own = jupyter;
  showSaved();
  dismiss("stopped", "setUp", "reissued", "changed", "unrun");
  if (work.isReissued && !config.isChapter) offerNewVersion();
  // A blank set would look as if the student's answers were lost.
  $("reading").hidden = Boolean(work.copy) && !config.isChapter;
  await own.open($("stage"), work.notebook, work.released);
  if (!config.isChapter) {
    offerToRun(own);
    reveal();
    await pointToMarks(own);
  }
  await own.pythonReady();
  if (own !== jupyter) return;
  if (config.isChapter) {
    setStatus("loading", "Running the chapter…");
    const timer = setTimeout(() => own === jupyter && ($("stop").hidden = false), 5 * BUSY_AFTER_MS);
    await own.runAll().then(() => own.fitPictures()).catch(console.warn); // as when it is stopped
    clearTimeout(timer);
    await own.pythonReady();
    if (own !== jupyter) return;
  }
  reveal();
  setStatus("ready", "Ready");
}

function offerNewVersion() {
  const edition = work.editionOf(work.copy);
  const isAlike = edition && !Object.keys(edition.marks).length;
  let text = "This copy may not be of the present version of the set.";
  if (edition?.hasOtherFiles) text = "This set has a new version, and this page now runs with its new files.";
  else if (isAlike) text = "This set has a corrected version. It asks the same questions.";
  else if (edition) text = "This set has a new version, with changed questions.";
  const done = isAlike && "This is the new version, with your answers.";
  notice("reissued", `${text} Your answers will be carried over.`, ["Take the new version", () => replace(work.takeReissue, done)]);
}

// It stays, from visit to visit, until the student has cleared every mark.
async function pointToMarks(own) {
  if (!own.marks.length) return;
  const earlier = await work.earlier().catch(() => []);
  if (own !== jupyter) return;
  const old = earlier.findLast((copy) => !work.isPresent(copy));
  const choice = old && mayHandIn(old) ? "You may still hand in the old version instead." : "";
  const show = () => own.marks[0]?.scrollIntoView({ block: "center" });
  notice("changed", `Check the marked questions. ${choice}`, ["Show me", show], ...(choice ? [["Old version", openDialog]] : []));
  own.addEventListener("checked", () => own.marks.length || dismiss("changed"));
}

const mayHandIn = (copy) => Boolean(work.editionOf(copy)?.mayHandIn);

// Saved cells keep their outputs, and so look as if this Python had run them.
function offerToRun(own) {
  const code = () => written(own.notebook, work.copy?.issued ?? cellsOf(work.released)).filter((cell) => cell.cell_type === "code");
  const saved = new Set(code().map((cell) => cell.id));
  if (!saved.size) return;
  const run = async () => {
    dismiss("unrun");
    await own.pythonReady();
    await own.runAll().catch(console.warn); // as when it is stopped
  };
  notice("unrun", "Your answers are here, but Python has not run them yet.", ["Run all", run]);
  own.addEventListener("run", () => code().some(({ id }) => saved.has(id) && !own.hasRun.has(id)) || dismiss("unrun"));
}

// Puts the live notebook in the place of the plain text, at the line that the student has reached.
function reveal() {
  const reading = $("reading");
  jupyter.layOut();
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
  dismiss("unrun");
  notice("stopped", "Stopped. Your writing is kept, but Python has forgotten its values. Mend the cell, then run from the top.");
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
  if (done) notice("passing", `${done} Earlier copies are under “Your work”.`);
  else dismiss("passing");
  startJupyter();
  showNotebook().catch(fail);
}

function versionOf(copy) {
  if (work.isPresent(copy)) return config.isChapter ? "" : "Present version";
  return mayHandIn(copy) ? "Old version, which you may hand in" : "Old version";
}

async function openDialog() {
  const open = (copy) => replace(() => work.replace(copy), `This is your copy from ${when(copy)}.`);
  const copies = await work.earlier().catch(() => []);
  const listed = rows(copies, { present: work.notebook, label: versionOf, open });
  $("earlier").replaceChildren(...(listed.length ? listed : [make("li", {}, "None yet.")]));
  $("refusal").hidden = true;
  $("work").showModal();
}

function giveWay() {
  jupyter?.close();
  jupyter = undefined;
  clearTimeout(busyTimer);
  $("work").close();
  dismissAll();
  $("reading").hidden = $("download").disabled = $("open-work").disabled = true;
  setStatus("off", "Paused");
  notice("elsewhere", "You have changed this notebook in another tab.", ["Continue here", () => location.reload()]);
}

async function main() {
  startJupyter();
  work = new Work(config, await (await fetch(config.urls.notebook)).json());
  work.addEventListener("elsewhere", giveWay);
  work.addEventListener("saved", () => (dismiss("unsaved"), showSaved()));
  work.addEventListener("typed", () => dismiss("passing"));
  work.addEventListener("saved", () => config.isChapter || navigator.storage?.persist?.(), { once: true });
  work.addEventListener("unsaved", () => {
    showSaved();
    notice("unsaved", "This browser is not saving your work. Press Download before you leave.");
  });
  await work.load();
  if (config.isChapter && work.isReissued) {
    await work.takeReissue();
    notice("passing", "This chapter has been updated, with your changes carried over. Your earlier copy is under “Your work”.");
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
