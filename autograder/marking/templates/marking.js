const $ = (id) => document.getElementById(id);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const figure = (value) => String(Number(value.toFixed(4)));
const ASSIGNMENT = document.title;

sessionStorage.marker ??= String(Math.random());
const opened = JSON.parse(sessionStorage[ASSIGNMENT] ?? "{}");
const known = [...$("question").options].some((option) => option.value === opened.question);
if (known) $("question").value = opened.question;

let question = $("question").value;
let names = false;
let view = null; // the server's last word on the answer that is open
let unsaved = {}; // changes to its mark that the server has yet to accept
let typed = {}; // what has been typed since the last action
let moves = 0; // how many moves to another answer are under way

// Actions run one at a time, in the order of the keys, so a fast marker's "1 2 N 1" does just that.
// When one fails, those behind it are dropped: they were meant for a page that never came.

let pending = [];

async function act(action = () => {}) {
  const [text, early] = [typed, moves > 0];
  typed = {};
  pending.push(async () => {
    Object.assign(unsaved, early ? appended(text) : text);
    await action();
    await save();
  });
  if (pending.length > 1) return;
  $("desk").ariaBusy = "true";
  try {
    for (; pending.length; pending.shift()) await pending[0]();
  } catch (error) {
    if (moves) typed = {};
    [pending, moves] = [[], 0];
    if (!$("conflict").open) refuse(error.message);
    if (view) drawMark();
  }
  $("desk").ariaBusy = "false";
}

async function ask(action, request) {
  const response = await fetch(`${location.pathname}/${action}`, {
    method: "POST",
    keepalive: action === "leave",
    headers: { "X-XSRFToken": document.querySelector("header").dataset.xsrf },
    body: JSON.stringify({
      question: JSON.parse(question),
      place: view?.place ?? opened.place ?? "",
      marker: sessionStorage.marker,
      names,
      ...request,
    }),
  }).catch(() => {
    throw new Error("The server did not answer. Check that bayes-course mark is still running.");
  });
  if (response.status === 403) throw new Error("Log in again, with the link that mark printed.");
  if (!response.ok) throw new Error(`The server failed (${response.status}). Try again.`);
  const reply = await response.json();
  if (reply.refusal) throw new Error(reply.refusal);
  return reply;
}

function readNumber(text) {
  const value = Number(text.replace(",", ".").replace("−", "-"));
  if (!Number.isFinite(value)) throw new Error(`“${text}” is not a number.`);
  return text.trim() ? value : null;
}

const hasUnsaved = () => Object.keys({ ...unsaved, ...typed }).length > 0;

async function save() {
  if (!Object.keys(unsaved).length) return;
  const mark = { ...view.mark, ...unsaved };
  if (typeof mark.score === "string") mark.score = readNumber(mark.score);
  $("status").textContent = "Saving…";
  const reply = await ask("mark", { version: view.version, mark });
  unsaved = {};
  if (reply.conflict) {
    const mine = { ...mark, ...(moves ? {} : typed) };
    typed = {};
    draw(reply);
    offerChoice(mine);
    throw new Error(reply.conflict);
  }
  draw(reply);
  $("status").textContent = hasUnsaved() ? "" : "Saved";
}

function redraw() {
  act(async () => {
    await save();
    draw(await ask("show", { move: "stay" }));
  });
}

function go(request) {
  act(async () => {
    await save();
    const reply = await ask("show", request);
    moves -= 1;
    draw(reply);
    if (request.move === "waiting" && !view.waiting) $("status").textContent = "All marked";
    if (!moves && "comment" in typed) $("comment").value = (typed = appended(typed)).comment;
  });
  // Whatever is typed from now on is meant for the answer that is on its way.
  moves += 1;
  $("comment").value = $("score").value = "";
}

// A comment that was begun before its answer arrived must not replace the one already there.
function appended(text) {
  if (!("comment" in text)) return text;
  return { ...text, comment: [view.mark.comment, text.comment].filter(Boolean).join("\n") };
}

// Drawing

const drawn = {};

function draw(reply) {
  const moved = reply.place !== view?.place;
  view = reply;
  sessionStorage[ASSIGNMENT] = JSON.stringify({ question, place: view.place });
  for (const [id, html] of Object.entries(view.panes)) {
    if (drawn[id] !== html) $(id).innerHTML = drawn[id] = html.trim();
  }
  const marked = view.total - view.waiting;
  $("progress").textContent = `${marked} of ${view.total} ${view.written ? "marked" : "scored"}`;
  $("done").style.width = `${(100 * marked) / view.total}%`;
  $("position").textContent = `Answer ${view.position} of ${view.total}`;
  $("student").textContent = view.student ?? "Name hidden";
  $("names").ariaPressed = String(names);
  $("shared").hidden = !view.shared;
  $("own").hidden = !view.panes.workings.trim();
  $("edit").hidden = !view.written;
  $("unmark").textContent = view.written ? "Clear" : "Keep automatic score";
  $("comment-label").textContent = view.written ? "Comment" : "Reason, shown to the student";
  $("points").textContent = figure(view.points);
  $("refusal").hidden = true;
  if (moved) {
    $("status").textContent = view.written && !view.waiting ? "All marked" : "";
    scrollTo(0, 0);
  }
  drawMark();
}

function drawMark() {
  const mark = { ...view.mark, ...unsaved };
  for (const box of $("items").querySelectorAll("input")) {
    box.checked = mark.items.includes(Number(box.value));
  }
  // A box is left alone while newer typing is on its way to the server.
  const behind = (id) => moves || (document.activeElement === $(id) && pending.length > 1);
  for (const id of ["score", "comment"]) {
    const text = typeof mark[id] === "number" ? figure(mark[id]) : (mark[id] ?? "");
    if (!(id in typed) && !behind(id) && $(id).value !== text) $(id).value = text;
  }
  $("score").placeholder = view.automatic === null ? "–" : figure(view.automatic);
  $("basis").textContent = [
    view.automatic !== null && `automatic: ${figure(view.automatic)}`,
    view.automatic === null && mark.score === null && "not marked yet",
    mark.extra_credit && `extra credit: ${figure(mark.extra_credit)}`,
  ]
    .filter(Boolean)
    .join(", ");
  drawComments();
}

function drawComments() {
  const wanted = $("filter").value.toLowerCase();
  const used = $("comment").value.split("\n").map((line) => line.trim());
  const focused = $("comments").contains(document.activeElement) && document.activeElement.title;
  const buttons = view.comments
    .filter((line) => line.toLowerCase().includes(wanted))
    .slice(0, 5)
    .map((line) =>
      make("button", {
        textContent: line,
        title: line,
        ariaPressed: String(used.includes(line)),
        onclick: () => reuse(line),
      }),
    );
  $("comments").replaceChildren(...buttons);
  buttons.find((button) => button.title === focused)?.focus();
  $("bank").hidden = !view.comments.length;
}

function refuse(message) {
  const where = $($("editor").open ? "editor-refusal" : "refusal");
  where.textContent = (hasUnsaved() ? "Not saved. " : "") + message;
  where.hidden = false;
  if (hasUnsaved()) $("status").textContent = "Not saved";
}

function describe(mark) {
  const items = view.rubric.filter((item) => mark.items.includes(item.id));
  const score = mark.score === null ? "No score" : `Score: ${mark.score}`;
  const lines = items.length ? items.map((item) => `✓ ${item.text}`) : [score];
  return [...lines, mark.comment && `“${mark.comment}”`].filter(Boolean).join("\n");
}

function offerChoice(mine) {
  $("status").textContent = "Not saved";
  $("conflict-cause").textContent = view.conflict;
  $("theirs").textContent = describe(view.mark);
  $("mine").textContent = describe(mine);
  $("insist").onclick = () => {
    $("conflict").close();
    change(() => ({ ...mine, items: stillInRubric(mine.items) }));
  };
  $("conflict").showModal();
}

// Marking

const change = (changes) => act(() => Object.assign(unsaved, changes()));
const stillInRubric = (ids) => ids.filter((id) => view.rubric.some((item) => item.id === id));
const scored = (score) => ({ score, by_rubric: false, items: [] });
const ticked = (items) => ({ score: 0, by_rubric: true, items });

function toggled(id) {
  const { items } = { ...view.mark, ...unsaved };
  const now = items.includes(id) ? items.filter((other) => other !== id) : [...items, id];
  // Undoing the only tick leaves the answer unmarked. A zero has to be meant.
  return now.length ? ticked(now) : scored(null);
}

function forDigit(digit) {
  if (!view.written) return {};
  if (!view.rubric.length) return digit <= view.points ? scored(digit) : {};
  if (digit === 0) return ticked([]);
  return digit <= view.rubric.length ? toggled(view.rubric[digit - 1].id) : {};
}

function fullMarks() {
  const gains = view.rubric.filter((item) => item.points > 0);
  const enough = gains.reduce((sum, item) => sum + item.points, 1e-6) >= view.points;
  return gains.length && enough ? ticked(gains.map((item) => item.id)) : scored(view.points);
}

function earlierMark() {
  if (!view.earlier) return {};
  const { score, by_rubric, items, comment } = view.earlier;
  const intact = by_rubric && stillInRubric(items).length === items.length;
  return { ...(intact ? ticked(items) : scored(score)), comment, reopened: false };
}

function cleared() {
  return view.written ? scored(null) : { ...scored(null), comment: "", reopened: false };
}

function reuse(line) {
  $("filter").value = "";
  leaveBox();
  change(() => {
    const lines = { ...view.mark, ...unsaved }.comment.split("\n").filter(Boolean);
    const others = lines.filter((other) => other.trim() !== line);
    return { comment: (others.length < lines.length ? others : [...lines, line]).join("\n") };
  });
}

function leaveBox() {
  $("position").focus({ preventScroll: true });
}

// Editing the rubric

function openEditor() {
  if (!view.written) return;
  const rows = view.rubric.map((item) => {
    const row = make("label", { className: "split" });
    const points = { className: "points", inputMode: "decimal", name: item.id, value: item.points };
    row.append(make("span", { textContent: item.text }), make("input", points));
    return row;
  });
  $("editor-items").replaceChildren(...rows);
  $("editor-refusal").hidden = true;
  $("editor").showModal();
  $("editor").querySelector("input").select();
}

async function applyRubric() {
  const boxes = [...$("editor-items").querySelectorAll("input")];
  const points = boxes.map((box) => [Number(box.name), readNumber(box.value)]);
  const [text, worth] = [$("new-text").value.trim(), readNumber($("new-points").value)];
  if (text && worth === null) throw new Error("Give the new item its points.");
  const added = worth === null ? [] : [[text, worth]];
  draw(await ask("rubric", { version: view.rubricVersion, points, added }));
  if (view.conflict) {
    openEditor();
    throw new Error(`${view.conflict} This is how it stands now. Make your change again.`);
  }
  $("rubric").reset();
  $("editor").close();
  $("status").textContent = "Saved";
}

// Keys and controls

const KEYS = {
  n: () => go({ move: "waiting" }),
  j: () => go({ move: "next" }),
  k: () => go({ move: "previous" }),
  arrowright: () => KEYS.j(),
  arrowleft: () => KEYS.k(),
  f: () => change(fullMarks),
  u: () => change(cleared),
  o: () => change(earlierMark),
  s: () => ($("score").focus(), $("score").select()),
  c: () => $("comment").focus(),
  r: () => view.comments.length && $("filter").focus(),
  q: () => $("question").focus(),
  "/": () => $("search").focus(),
  e: () => act(() => save().then(openEditor)),
  i: () => ((names = !names), redraw()),
  "?": () => $("keys").showModal(),
};
for (let digit = 0; digit < 10; digit++) KEYS[digit] = () => change(() => forDigit(digit));

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (document.querySelector("dialog[open]") || event.isComposing) return;
  if (target.matches("textarea, select, input:not([type=checkbox])")) {
    const done = key === "Escape" || (key === "Enter" && (target !== $("comment") || event.ctrlKey));
    if (!done) return;
    event.preventDefault();
    leaveBox();
    const overriding = target === $("score") && target.value && !view.written;
    if (key === "Enter" && overriding && !$("comment").value) KEYS.c();
    if (key === "Enter" && target === $("filter")) $("comments").firstChild?.click();
    if (key === "Enter" && target === $("search")) go({ search: target.value });
    if (target === $("search")) target.value = "";
  } else if (!event.ctrlKey && !event.metaKey && !event.altKey) {
    // A held key may move, but must not flicker a mark. Arrows scroll a wide formula.
    const name = key.toLowerCase();
    const scrolling = name.startsWith("arrow") && target.matches(".formula");
    if (!Object.hasOwn(KEYS, name) || scrolling || (event.repeat && pending.length)) return;
    event.preventDefault();
    if (!event.repeat || /^(j|k|arrow.*)$/.test(name)) KEYS[name]();
  }
});

document.addEventListener("click", ({ target }) => {
  KEYS[target.closest("[data-key]")?.dataset.key]?.();
});

let pause;
$("comment").oninput = ({ target }) => {
  typed.comment = target.value;
  $("status").textContent = "";
  clearTimeout(pause);
  // Not while a score is half typed.
  pause = setTimeout(() => moves || document.activeElement === $("score") || act(), 500);
};
$("score").oninput = ({ target }) => Object.assign(typed, scored(target.value));
$("comment").onblur = $("score").onblur = () => hasUnsaved() && act();
$("items").onchange = ({ target }) => change(() => toggled(Number(target.value)));
$("filter").oninput = drawComments;
$("question").onchange = ({ target }) => {
  const chosen = target.value;
  act(async () => {
    const before = question;
    try {
      await save();
      question = chosen;
      draw(await ask("show", { move: "stay" }));
    } catch (error) {
      target.value = question = before;
      throw error;
    }
  });
};
$("question").onpointerdown = () => $("question").addEventListener("change", leaveBox, { once: true });
$("rubric").onsubmit = (event) => (event.preventDefault(), act(applyRubric));
$("cancel").onclick = () => $("editor").close();
$("keep").onclick = () => $("conflict").close();
$("close-keys").onclick = () => $("keys").close();
addEventListener("beforeunload", (event) => (hasUnsaved() || pending.length) && event.preventDefault());

addEventListener("pagehide", () => ask("leave").catch(() => {}));

history.replaceState(null, "", location.pathname); // keeps the token out of the address bar
redraw();
